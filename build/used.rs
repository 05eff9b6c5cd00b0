//! Which names the safe layer uses, read from its source so that no list can fall behind.

use proc_macro2::{TokenStream, TokenTree};
use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

/// Every identifier in the Rust files under `source`, but for the shipped bindings.
pub fn identifiers(source: &Path) -> io::Result<HashSet<String>> {
    let mut names = HashSet::new();
    let mut paths = vec![source.to_owned()];
    while let Some(path) = paths.pop() {
        if path.is_dir() && !path.ends_with("shipped") {
            for entry in fs::read_dir(path)? {
                paths.push(entry?.path());
            }
        } else if path.is_file() && path.extension().is_some_and(|it| it == "rs") {
            // The compiler has a better message for a file that is not Rust.
            let tokens = fs::read_to_string(path)?.parse().unwrap_or_default();
            collect(tokens, &mut names);
        }
    }
    Ok(names)
}

fn collect(tokens: TokenStream, names: &mut HashSet<String>) {
    for token in tokens {
        match token {
            TokenTree::Ident(name) => drop(names.insert(name.to_string())),
            TokenTree::Group(group) => collect(group.stream(), names),
            _ => {}
        }
    }
}
