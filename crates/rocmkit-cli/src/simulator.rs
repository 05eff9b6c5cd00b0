//! The simulator as a shared library, which `rocmkit sim run` carries inside itself and puts into
//! other programs. It has no Rust API.

use rocmkit_sim::standin::Tables;

// SAFETY: the name is ours, and is the one that the stand-ins for HIP's library import.
#[unsafe(export_name = "rocmkitSimTables")]
static TABLES: Tables = Tables::OURS;
