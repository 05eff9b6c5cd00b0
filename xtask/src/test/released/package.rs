//! A workspace's packages, as `cargo metadata` describes them.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::cargo::{Cargo, quote};
use crate::paths;
use crate::process::Run;

pub struct Package(Value);

/// A string in Cargo's description, or "" where it has none.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

impl Package {
    /// The members of the workspace at `root`.
    pub fn all(root: &Path) -> Result<Vec<Self>> {
        let mut command = Cargo::default().command("metadata --no-deps --format-version 1");
        let metadata: Value = serde_json::from_str(&command.current_dir(root).read()?)?;
        Ok(list(&metadata["packages"]).cloned().map(Self).collect())
    }

    pub fn find<'a>(packages: &'a [Self], name: &str) -> Result<&'a Self> {
        let found = packages.iter().find(|package| package.name() == name);
        found.with_context(|| format!("there is no package {name}"))
    }

    pub fn name(&self) -> &str {
        text(&self.0["name"])
    }

    pub fn edition(&self) -> &str {
        text(&self.0["edition"])
    }

    pub fn folder(&self) -> &Path {
        let manifest = Path::new(text(&self.0["manifest_path"]));
        manifest.parent().expect("a manifest lies in a folder")
    }

    pub fn is_published_library(&self) -> bool {
        self.0["publish"].is_null() && self.targets("lib").next().is_some()
    }

    /// The name and the source file of each target of this kind.
    pub fn targets(&self, kind: &str) -> impl Iterator<Item = (&str, &str)> {
        list(&self.0["targets"])
            .filter(move |target| target["kind"][0] == kind)
            .map(|target| (text(&target["name"]), text(&target["src_path"])))
    }

    pub fn features(&self) -> impl Iterator<Item = &str> {
        let features = self.0["features"].as_object().into_iter().flatten();
        features.map(|(name, _)| &**name)
    }

    /// The package's own features that are on with `feature`, which is one of them if it exists.
    pub fn enabled_by<'a>(&'a self, feature: &'a str) -> BTreeSet<&'a str> {
        let (mut found, mut next) = (BTreeSet::new(), vec![feature]);
        while let Some(feature) = next.pop() {
            if let Some(enabled) = self.0["features"].get(feature)
                && found.insert(feature)
            {
                next.extend(list(enabled).map(text));
            }
        }
        found
    }

    /// The `wanted` dependencies by name, as tables of a manifest, none of them optional. Those
    /// that are among the packages of `today` are taken from there.
    pub fn dependencies(
        &self,
        today: &[Self],
        wanted: impl Fn(&Value) -> bool,
    ) -> Result<Vec<(String, String)>> {
        let mut tables = Vec::new();
        for dependency in list(&self.0["dependencies"]).filter(|one| wanted(one)) {
            let name = text(&dependency["name"]);
            let source = match Self::find(today, name) {
                Ok(package) => package.as_dependency()?,
                Err(_) if dependency["path"].is_string() => {
                    format!("path = {}", dependency["path"])
                }
                Err(_) => format!("version = {}", dependency["req"]),
            };
            let target = dependency["target"].as_str();
            let kind = dependency["kind"].as_str();
            let table = format!(
                "[{}{}dependencies.{name}]\n{source}\ndefault-features = {}\nfeatures = {}\n",
                target.map_or(String::new(), |cfg| format!("target.{}.", quote(cfg))),
                kind.map_or(String::new(), |kind| format!("{kind}-")),
                dependency["uses_default_features"],
                dependency["features"],
            );
            tables.push((name.to_owned(), table));
        }
        Ok(tables)
    }

    /// Where the guest of a [`Workspace`](super::workspace::Workspace) finds this package of today.
    pub fn as_dependency(&self) -> Result<String> {
        let folder = Path::new("../..").join(self.folder().strip_prefix(paths::root())?);
        Ok(format!("path = {}", quote(paths::text(&folder)?)))
    }
}

#[cfg(test)]
impl Package {
    pub fn with_features(features: Value) -> Self {
        Self(serde_json::json!({ "name": "crate", "features": features }))
    }
}
