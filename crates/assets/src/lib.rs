//! The archives and models of games. Bytes go in and out; nothing here opens a file.

pub mod archive;
