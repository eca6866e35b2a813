//! Tests of BOS and COB, on scripts of our own.

mod code;
mod decompile;
mod dialects;
mod errors;
mod format;
mod like;
mod limits;
mod lint;
mod listing;
mod preprocess;
mod properties;
mod reference;
mod support;
