//! What each opcode computes.

pub mod atomic;
pub mod compare;
pub mod divide;
pub mod float;
pub mod kernel;
pub mod packed;
pub mod rounding;
pub mod scalar;
pub mod vector;
