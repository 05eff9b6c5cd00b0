//! The sort against the standard library's stable sort.

#![cfg(feature = "gpu-sort")]

#[path = "../support/interrupt.rs"]
mod interrupt;
#[path = "../support/property.rs"]
mod property;
#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod arguments;
mod keys;
mod order;
mod pairs;
mod reference;
mod rows;
mod simulated_graphs;
mod streams;
mod top_k;
