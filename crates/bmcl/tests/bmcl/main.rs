//! Tests of BMCL through the crate's public interface.

mod code_quality;
mod diagnostics;
mod differential;
mod hosts;
mod language;
mod limits;
mod recording;
mod room;
mod support;
mod versus_c;
