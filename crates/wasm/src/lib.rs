//! BWL and Byte Wars as the workbench sees them.
//!
//! Large results stay on this side: the page gets spans as typed arrays, and asks for only the rows
//! that are on screen. Every position that crosses is in UTF-16 units, as JavaScript counts.

pub mod bytewars;

use opsmith_wasm_common::{List, list, text};
