//! Why an install was a candidate.

use std::fmt;
use std::path::PathBuf;

/// What led the search to an install.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The program gave it to [`Search::root`](crate::Search::root).
    Program,
    /// The variable of this name points to it.
    Variable(String),
    /// Its HIP runtime is already in the process.
    Loaded,
    /// ROCm's Python wheels, in the environment that the variable of this name points to.
    Wheels(String),
    /// PyTorch's own copy, in the environment that the variable of this name points to.
    PyTorch(String),
    /// `rocmkit sdk install` put it there, under this name.
    Store(String),
    /// It lies where AMD's installers or a distribution put ROCm.
    System,
    /// The Windows display driver's runtime.
    Driver,
    /// ROCm's wheels or PyTorch's copy, in this package folder of a Python that is not activated.
    Python(PathBuf),
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Program => f.write_str("the program's own setting"),
            Self::Variable(name) => f.write_str(name),
            Self::Loaded => f.write_str("the HIP runtime already in the process"),
            Self::Wheels(name) => write!(f, "the Python wheels in {name}"),
            Self::PyTorch(name) => write!(f, "PyTorch in {name}"),
            Self::Store(name) => write!(f, "the installed SDK {name}"),
            Self::System => f.write_str("a default folder"),
            Self::Driver => f.write_str("the display driver"),
            Self::Python(site) => write!(f, "the Python packages in {}", site.display()),
        }
    }
}
