//! `opsmith lsp`, over standard input and output.

mod client;
mod features;
mod lifecycle;
mod positions;
mod refresh;
