//! The paths by which a user names things. rustdoc gives only where each is defined.

use std::collections::HashMap;

use rustdoc_types::{
    Crate, GenericBound, GenericParamDefKind, Id, Item, ItemEnum, Type, Visibility,
};

/// Modules of the standard library whose items are not re-exported one level up.
const NESTED: &[&str] = &["sync::atomic", "sync::mpsc"];

/// A public path for each item of the release that has one, by the path of its definition.
pub struct Names {
    public: HashMap<Vec<String>, String>,
    /// For a private trait, the public one that every type with it has.
    forwarded: HashMap<Vec<String>, String>,
    crates: Vec<String>,
}

impl Names {
    pub fn new(crates: &[Crate]) -> Self {
        let mut public = HashMap::new();
        for krate in crates {
            for (path, item) in exports(krate) {
                let is_module = |item: &&Item| matches!(item.inner, ItemEnum::Module(_));
                let item = item.filter(|item| !is_module(item));
                if let Some(defined) = item.and_then(|item| krate.paths.get(&item.id)) {
                    public.entry(defined.path.clone()).or_insert(path);
                }
            }
        }
        let mut names = Self {
            public,
            forwarded: HashMap::new(),
            crates: crates.iter().map(name).collect(),
        };
        for krate in crates {
            for (private, public) in krate.index.values().filter_map(forwarded) {
                if let (None, Some(path)) = (names.of(krate, private), names.of(krate, public)) {
                    let defined = krate.paths[&private].path.clone();
                    names.forwarded.insert(defined, path);
                }
            }
        }
        names
    }

    /// Whether users can name the very item.
    pub fn is_exported(&self, krate: &Crate, id: Id) -> bool {
        self.of(krate, id).is_some() && !self.forwarded.contains_key(&krate.paths[&id].path)
    }

    /// `None` if users can name neither the item nor a trait that stands for it.
    pub fn of(&self, krate: &Crate, id: Id) -> Option<String> {
        let defined = &krate.paths.get(&id)?.path;
        if self.crates.contains(&defined[0]) {
            return self
                .public
                .get(defined)
                .or(self.forwarded.get(defined))
                .cloned();
        }
        // Of other crates we have no description, and go by custom. Where that is wrong, the
        // witness does not compile against the release itself.
        let (first, last) = (&defined[0], defined.last()?);
        if !["core", "alloc", "std"].contains(&&**first) {
            return Some(format!("::{first}::{last}"));
        }
        let below = defined[1..].join("::");
        let nested = NESTED.iter().find(|module| below.starts_with(**module));
        let module = nested.copied().unwrap_or(&defined[1]);
        Some(format!("::std::{module}::{last}"))
    }
}

/// For `impl<T: Private> Public for T`, the two traits: to a user, an impl of the first is one of
/// the second.
fn forwarded(item: &Item) -> Option<(Id, Id)> {
    let ItemEnum::Impl(block) = &item.inner else {
        return None;
    };
    let (Type::Generic(this), Some(public)) = (&block.for_, &block.trait_) else {
        return None;
    };
    let mut params = block.generics.params.iter();
    match &params.find(|param| param.name == *this)?.kind {
        GenericParamDefKind::Type { bounds, .. } => match &bounds[..] {
            [GenericBound::TraitBound { trait_, .. }] if trait_.args == public.args => {
                Some((trait_.id, public.id))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Whether the item is as public as what it is in.
pub fn is_visible(item: &&Item) -> bool {
    matches!(item.visibility, Visibility::Public | Visibility::Default)
}

fn name(krate: &Crate) -> String {
    krate.paths[&krate.root].path[0].clone()
}

/// Every public path of the crate, in order, with its item unless that is another crate's.
pub fn exports(krate: &Crate) -> Vec<(String, Option<&Item>)> {
    let mut found = Vec::new();
    let root = format!("::{}", name(krate));
    walk(krate, &root, &krate.index[&krate.root], &mut found);
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
}

fn walk<'a>(
    krate: &'a Crate,
    prefix: &str,
    parent: &'a Item,
    found: &mut Vec<(String, Option<&'a Item>)>,
) {
    let children = match &parent.inner {
        ItemEnum::Module(module) => &module.items,
        ItemEnum::Enum(body) => &body.variants,
        _ => return,
    };
    for child in children
        .iter()
        .map(|id| &krate.index[id])
        .filter(is_visible)
    {
        let (name, item) = match (&child.inner, &child.name) {
            (ItemEnum::Use(import), _) => {
                let item = import.id.and_then(|id| krate.index.get(&id));
                if import.is_glob {
                    item.inspect(|item| walk(krate, prefix, item, found));
                    continue;
                }
                (&import.name, item)
            }
            (_, Some(name)) => (name, Some(child)),
            (_, None) => continue,
        };
        let path = format!("{prefix}::{name}");
        if let Some(module) = item.filter(|item| matches!(item.inner, ItemEnum::Module(_))) {
            walk(krate, &path, module, found);
        }
        found.push((path, item));
    }
}
