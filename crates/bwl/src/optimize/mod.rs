//! The optimiser: one pass over the tree, then one over the instructions. It keeps a list of what
//! it changed, because it exists to be studied.

mod peephole;
mod simplify;

use opsmith_base::Span;
pub(crate) use peephole::tidy;
pub(crate) use simplify::simplify;

use crate::locale::Text;
use crate::table::table;

table! {
    /// A kind of improvement. Its row describes it.
    pub enum ChangeKind: Text {
        FoldedConstant => Text::new(
            "computed a constant expression in advance",
            "calculó por adelantado una expresión constante"),
        DecidedCondition => Text::new(
            "removed a test whose answer never changes",
            "quitó una comprobación cuya respuesta nunca cambia"),
        RemovedUnreachable => Text::new(
            "removed code that can never run",
            "quitó código que nunca puede ejecutarse"),
        InvertedJump => Text::new(
            "replaced NOT and JZ with JNZ",
            "sustituyó NOT y JZ por JNZ"),
        ThreadedJump => Text::new(
            "pointed a jump to a jump straight at its destination",
            "dirigió un salto a otro salto directamente a su destino"),
    }
}

/// One thing that the optimiser did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// What it did.
    pub kind: ChangeKind,
    /// The source that it did it to.
    pub span: Span,
}
