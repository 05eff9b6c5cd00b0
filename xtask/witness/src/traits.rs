//! The uses of traits, and of the facts that types implement them.

use anyhow::Result;
use rustdoc_types::{GenericArg, GenericArgs, GenericBound, Impl, ItemEnum, Path, Trait};

use crate::syntax::{Scope, arguments, is_maybe};
use crate::uses::{Witness, signature};

/// Traits that stable Rust cannot name, and `Drop`: a field may come to do that work.
const NO_PROMISE: &[&str] = &[
    "::std::marker::Freeze",
    "::std::marker::StructuralPartialEq",
    "::std::marker::UnsafeUnpin",
    "::std::ops::Drop",
];

impl<'a> Witness<'a> {
    /// Adds a function that compiles only if `goal` follows from what `scope` assumes. The `types`
    /// are passed along, which ties their lifetimes.
    fn prove(&mut self, what: &str, scope: &Scope, types: &[String], goal: &str) {
        let inputs = Vec::from_iter(types.iter().map(|type_| format!("*mut {type_}")));
        let mut demanding = scope.clone();
        demanding.predicates.push(goal.into());
        let given = Vec::from_iter((0..inputs.len()).map(|n| format!("a{n}"))).join(", ");
        let demand = demanding.head("demand", &inputs, "()");
        let body = format!("{demand} {{}} demand{}({given})", scope.turbofish(0));
        self.function(what, scope, &inputs, "()", &body);
    }

    pub fn trait_impl(&mut self, block: &Impl, trait_: &Path) -> Result<()> {
        let name = self.names.of(self.krate, trait_.id);
        let Some(name) = name.filter(|name| !NO_PROMISE.contains(&&**name)) else {
            return Ok(());
        };
        let (mut scope, this) = self.impl_scope(block)?;
        let (mut types, mut args) = (vec![this.clone()], Vec::new());
        if let Some(GenericArgs::AngleBracketed { args: given, .. }) = trait_.args.as_deref() {
            for arg in given {
                args.push(scope.arg(arg)?);
                match arg {
                    GenericArg::Type(_) => types.extend(args.last().cloned()),
                    GenericArg::Lifetime(_) => {
                        types.extend(args.last().map(|a| format!("&{a} ()")))
                    }
                    _ => {}
                }
            }
        }
        // A private trait's associated types are as private, even where a public one forwards to it.
        let is_public = self.names.is_exported(self.krate, trait_.id);
        for (name, item) in self.items(&block.items) {
            if let ItemEnum::AssocType {
                type_: Some(type_),
                generics,
                ..
            } = &item.inner
                && is_public
                && generics.params.is_empty()
            {
                args.push(format!("{name} = {}", scope.type_(type_)?));
            }
        }
        let goal = format!("{this}: {name}<{}>", args.join(", "));
        self.prove(&format!("the impl {goal}"), &scope, &types, &goal);
        Ok(())
    }

    pub fn trait_(&mut self, path: &str, body: &'a Trait) -> Result<()> {
        let bound = format!("{path}{}", arguments(&body.generics));
        let (mut supertraits, mut is_sealed) = (Vec::new(), false);
        self.supertraits(body, &mut supertraits, &mut is_sealed);

        let mut scope = self.scope();
        scope.replaced.insert("Self".into(), "This".into());
        scope.add("This");
        scope.declare(&body.generics)?;
        let outside = scope.clone();
        scope.predicates.push(format!("This: {bound}"));
        let owner = format!("<This as {bound}>");
        self.function(path, &scope, &[], "()", "");
        for supertrait in supertraits {
            let goal = format!("This: {}", scope.bounds([supertrait])?);
            self.prove(&format!("{path} implies {goal}"), &scope, &[], &goal);
        }
        self.members(&scope, &owner, &body.items)?;
        let mut has_types = false;
        for (name, item) in self.items(&body.items) {
            if let ItemEnum::AssocType {
                bounds, generics, ..
            } = &item.inner
            {
                let mut scope = scope.clone();
                scope.declare(generics)?;
                let goal = format!("{owner}::{name}{}", arguments(generics));
                let bounds = scope.bounds(bounds.iter().filter(|bound| !is_maybe(bound)))?;
                let goal = format!("{goal}: {bounds}");
                self.prove(&format!("{path} implies {goal}"), &scope, &[], &goal);
                has_types = true;
            }
        }

        // An object of a sealed trait with no methods is of no use, and may stop being possible.
        if body.is_dyn_compatible && !has_types && !(is_sealed && body.items.is_empty()) {
            let object = format!("*mut dyn {bound}");
            self.function(&format!("dyn {path}"), &outside, &[object], "()", "");
        }
        if !is_sealed {
            self.implement(path, &bound, body)?;
        }
        Ok(())
    }

    /// Gathers the bounds that `body` implies and users can name. One that they cannot seals it.
    fn supertraits(&self, body: &'a Trait, found: &mut Vec<&'a GenericBound>, sealed: &mut bool) {
        for bound in &body.bounds {
            let GenericBound::TraitBound { trait_, .. } = bound else {
                found.push(bound);
                continue;
            };
            let is_public = self.names.is_exported(self.krate, trait_.id);
            found.extend(is_public.then_some(bound));
            *sealed |= !is_public;
            if let Some(ItemEnum::Trait(above)) = self.krate.index.get(&trait_.id).map(|t| &t.inner)
            {
                // A public supertrait has a witness of its own.
                let unused = &mut Vec::new();
                self.supertraits(above, if is_public { unused } else { found }, sealed);
            }
        }
    }

    /// Implements the trait with just the items that the release required.
    fn implement(&mut self, path: &str, bound: &str, body: &Trait) -> Result<()> {
        // The type is generic in the associated types, so that their bounds can be assumed.
        let (mut scope, mut chosen) = (self.scope(), String::new());
        let items = self.items(&body.items);
        for (name, item) in &items {
            if matches!(item.inner, ItemEnum::AssocType { .. }) {
                chosen += &format!("Chosen{name}, ");
            }
        }
        scope.add("Any");
        scope.declare(&body.generics)?;
        let supertraits = scope.bounds(&body.bounds)?;
        scope.predicates.push(format!("Self: {supertraits}"));

        let mut members = String::new();
        for (name, item) in items {
            match &item.inner {
                ItemEnum::AssocType {
                    bounds, generics, ..
                } => {
                    let bounds = scope.bounds(bounds)?;
                    scope.add(&format!("Chosen{name}"));
                    scope.predicates.push(format!("Chosen{name}: {bounds}"));
                    members += &format!("type {name}{} = Chosen{name}; ", arguments(generics));
                }
                ItemEnum::AssocConst { type_, value: None } => {
                    members += &format!("const {name}: {} = panic!(); ", scope.type_(type_)?);
                }
                ItemEnum::Function(function) if !function.has_body => {
                    let mut own = self.scope();
                    let (inputs, output) = signature(&mut own, function)?;
                    let mut head = own.head(name, &inputs, &output);
                    if matches!(function.sig.inputs.first(), Some((name, _)) if name == "self") {
                        head = head.replacen("a0:", "self:", 1);
                    }
                    members += if function.header.is_async {
                        "async "
                    } else {
                        ""
                    };
                    members += if function.header.is_unsafe {
                        "unsafe "
                    } else {
                        ""
                    };
                    members += &format!("{head} {{ loop {{}} }} ");
                }
                _ => {}
            }
        }
        let code = format!(
            "struct Own<T: ?Sized>(::std::marker::PhantomData<T>); \
             {}impl{} {bound} for Own<(Any, {chosen})> where {} {{ {members}}}",
            if body.is_unsafe { "unsafe " } else { "" },
            scope.generics(),
            scope.predicates.join(", "),
        );
        self.line(&format!("a user's impl of {path}"), &code);
        Ok(())
    }
}
