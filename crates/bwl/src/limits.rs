//! The limits of BWL and the fixed numbers of its machine.

/// The deepest nesting of blocks and expressions together. `ELSE IF` and `a + b + c` are not nesting.
/// One level can hold an operator of every precedence, and all must fit a browser's small stack.
pub const MAX_NESTING: usize = 128;

/// The largest source file, in bytes. Tokens and tree nodes have no limit of their own.
pub const MAX_SOURCE_BYTES: usize = 1 << 20;

/// The most instructions in a program.
pub const MAX_INSTRUCTIONS: usize = 65_536;

/// The most variables that a program may create.
pub const MAX_VARIABLES: usize = 1024;

/// The longest name of a variable, in bytes.
pub const MAX_NAME_BYTES: usize = 255;

/// The most values on the stack, and the most counters on the stack of loops. No expression within
/// [`MAX_NESTING`] needs as many.
pub const MAX_STACK: usize = 1024;

/// The most instructions that the machine runs in one tick.
pub const BUDGET: u32 = 200;

/// The longest `WAIT`, in ticks.
pub const MAX_WAIT: u32 = 600;

/// The most turns of a `REPEAT` each time it is entered.
pub const MAX_REPEAT: u32 = 10_000;

/// The ticks from `HALT` until the program starts again.
pub const RESTART_TICKS: u32 = 30;
