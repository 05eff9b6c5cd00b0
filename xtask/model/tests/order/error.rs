//! As much of rocmkit's errors as the protocol uses.

use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ErrorKind {
    Busy,
    InvalidArgument,
    Runtime,
}

#[derive(Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self { kind, message }
    }

    pub fn with_remedy(self, _: &str) -> Self {
        self
    }
}

macro_rules! ensure {
    ($holds:expr, $message:literal) => {
        if !$holds {
            return Err(crate::Error::new(
                crate::ErrorKind::InvalidArgument,
                $message,
            ));
        }
    };
}

pub(crate) use ensure;
