//! The editor services, on small mods in memory.

mod bmcl;
mod bos;
mod bwl;
mod changes;
mod damage;
mod support;
mod torque;
