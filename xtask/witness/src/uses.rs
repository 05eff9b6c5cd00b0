//! The walk over a crate's API, and the uses of its functions and constants.

use anyhow::{Context, Result};
use rustdoc_types::{Crate, Function, Id, Impl, Item, ItemEnum, Type};

use crate::data::generics_of;
use crate::names::{Names, exports, is_visible};
use crate::syntax::{Elided, Scope, join};

/// The uses of one crate.
pub struct Witness<'a> {
    pub krate: &'a Crate,
    pub names: &'a Names,
    text: String,
}

impl<'a> Witness<'a> {
    pub fn of(krate: &'a Crate, names: &'a Names) -> Result<String> {
        let mut witness = Self {
            krate,
            names,
            text: String::new(),
        };
        for (path, item) in exports(krate) {
            let written = witness.export(&path, item);
            written.with_context(|| format!("cannot write a use of {path}"))?;
        }
        let mut items = Vec::from_iter(krate.index.values());
        items.sort_by_key(|item| item.id);
        for item in items {
            if let ItemEnum::Impl(block) = &item.inner {
                let written = witness.impl_block(block);
                written.with_context(|| format!("cannot write a use of {:?}", item.span))?;
            }
        }
        Ok(witness.text)
    }

    pub fn scope(&self) -> Scope<'a> {
        Scope::new(self.krate, self.names)
    }

    /// The public items with these ids, each with its name.
    pub fn items(&self, ids: &[Id]) -> Vec<(&'a str, &'a Item)> {
        let named = |item: &'a Item| Some((item.name.as_deref()?, item));
        let items = ids.iter().filter_map(|id| self.krate.index.get(id));
        items.filter(is_visible).filter_map(named).collect()
    }

    /// Adds one use, in a block of its own.
    pub fn line(&mut self, what: &str, code: &str) {
        let what = [(" ::", " "), ("<::", "<"), ("(::", "("), ("<>", "")]
            .iter()
            .fold(format!(" {what}"), |what, (from, to)| {
                what.replace(from, to)
            });
        self.text += &format!("const _: () = {{ {code} }}; //{what}\n");
    }

    /// Adds a function that must compile.
    pub fn function(&mut self, what: &str, scope: &Scope, from: &[String], to: &str, body: &str) {
        self.line(what, &format!("{} {{ {body} }}", scope.head("w", from, to)));
    }

    fn export(&mut self, path: &str, item: Option<&'a Item>) -> Result<()> {
        let inner = item.map(|item| (item, &item.inner));
        match inner {
            Some((_, ItemEnum::Function(function))) => self.call(self.scope(), path, function)?,
            Some((_, ItemEnum::Constant { type_, .. })) => {
                self.constant(self.scope(), path, type_)?;
            }
            Some((_, ItemEnum::Static(body))) => {
                let mut scope = self.scope();
                scope.elided = Elided::Named("'static".into());
                let type_ = scope.type_(&body.type_)?;
                let (to, take) = match (body.is_mutable, body.is_unsafe) {
                    (true, _) => ("*mut", "&raw mut"),
                    (_, true) => ("*const", "&raw const"),
                    _ => ("&'static", "&"),
                };
                let (to, body) = (format!("{to} {type_}"), format!("{take} {path}"));
                self.function(path, &scope, &[], &to, &body);
            }
            Some((
                item,
                ItemEnum::Struct(_)
                | ItemEnum::Union(_)
                | ItemEnum::Enum(_)
                | ItemEnum::TypeAlias(_),
            )) => self.data_type(path, item)?,
            Some((_, ItemEnum::Trait(body))) => self.trait_(path, body)?,
            _ => self.line(path, &format!("use {path} as _;")),
        }
        Ok(())
    }

    fn impl_block(&mut self, block: &Impl) -> Result<()> {
        // rustdoc repeats each blanket impl, of any crate, under every type that it covers.
        if block.blanket_impl.is_some() || block.is_negative || self.is_private(block) {
            return Ok(());
        }
        if let Some(trait_) = &block.trait_ {
            return self.trait_impl(block, trait_);
        }
        let (scope, this) = self.impl_scope(block)?;
        self.members(&scope, &format!("<{this}>"), &block.items)
    }

    /// Whether the impl's type or trait is, or is made with, one that users cannot name.
    fn is_private(&self, block: &Impl) -> bool {
        let mut scope = self.scope();
        scope.type_(&block.for_).is_err()
            || block.trait_.iter().any(|path| scope.path(path).is_err())
    }

    /// The scope inside an impl, and its type.
    pub fn impl_scope(&self, block: &Impl) -> Result<(Scope<'a>, String)> {
        let mut scope = self.scope();
        scope.elided = Elided::Fresh;
        let this = scope.type_(&block.for_)?;
        scope.replaced.insert("Self".into(), this.clone());
        scope.declare(&block.generics)?;
        // The impl of an auto trait is rustdoc's own work, and may lack the bounds of the type.
        if let (true, Type::ResolvedPath(path)) = (block.is_synthetic, &block.for_)
            && let Some(generics) = self.krate.index.get(&path.id).and_then(generics_of)
        {
            let mut of_type = self.scope();
            of_type.declare(generics)?;
            of_type.predicates.retain(|bound| !bound.contains('?'));
            scope.predicates.extend(of_type.predicates);
        }
        Ok((scope, this))
    }

    /// Uses the functions and constants of an impl or a trait.
    pub fn members(&mut self, scope: &Scope, owner: &str, ids: &[Id]) -> Result<()> {
        for (name, item) in self.items(ids) {
            let (scope, path) = (scope.clone(), format!("{owner}::{name}"));
            match &item.inner {
                ItemEnum::Function(function) => self.call(scope, &path, function)?,
                ItemEnum::AssocConst { type_, .. } => self.constant(scope, &path, type_)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn constant(&mut self, mut scope: Scope, path: &str, type_: &Type) -> Result<()> {
        scope.elided = Elided::Named("'static".into());
        let type_ = scope.type_(type_)?;
        self.function(path, &scope, &[], &type_, &format!("const {{ {path} }}"));
        Ok(())
    }

    /// Calls the function from one with its released signature.
    fn call(&mut self, mut scope: Scope, path: &str, function: &Function) -> Result<()> {
        let (outer, header) = (scope.params.len(), &function.header);
        let (inputs, output) = signature(&mut scope, function)?;
        let turbofish = scope.turbofish(outer);
        let wrap = |keywords: &str, call: String| {
            let (is_async, wait) = [("", ""), ("async ", ".await")][usize::from(header.is_async)];
            let block = if header.is_unsafe { "unsafe" } else { "" };
            let head = scope.head("w", &inputs, &output);
            format!("{keywords}{is_async}{head} {{ {block} {{ {call}{wait} }} }}")
        };

        let given = Vec::from_iter((0..inputs.len()).map(|n| format!("a{n}")));
        let is_method = matches!(function.sig.inputs.first(), Some((name, _)) if name == "self");
        let call = match path.rsplit_once("::") {
            Some((_, name)) if is_method => {
                format!("a0.{name}{turbofish}({})", given[1..].join(", "))
            }
            _ => format!("{path}{turbofish}({})", given.join(", ")),
        };
        let mut code = wrap(if header.is_const { "const " } else { "" }, call);

        // A parameter that became generic would still take the old type, but no longer a literal,
        // a `None` or an `x.into()`, whose types the caller left to it.
        if !inputs.is_empty() {
            let left = join(inputs.iter().zip(given), ", ", |(type_, given)| {
                let was_generic = type_.contains("(impl ");
                Ok(if was_generic {
                    given
                } else {
                    "inferred()".into()
                })
            })?;
            let second = wrap("", format!("{path}{turbofish}({left})"));
            code += &format!(" {{ {second} }}");
        }
        self.line(path, &code);
        Ok(())
    }
}

/// Adds a function's parameters to `scope`, and returns its inputs and output. Lifetimes are spelt
/// out, since elision treats `self` unlike the plain parameter that takes its place.
pub fn signature(scope: &mut Scope, function: &Function) -> Result<(Vec<String>, String)> {
    scope.elided = Elided::Fresh;
    scope.declare(&function.generics)?;
    let declared = scope.lifetimes.len();
    let inputs = function.sig.inputs.iter();
    let inputs = inputs.map(|(_, type_)| scope.type_(type_));
    let inputs = inputs.collect::<Result<_>>()?;
    let of_self = match function.sig.inputs.first() {
        Some((name, Type::BorrowedRef { lifetime, .. })) if name == "self" => lifetime.as_ref(),
        _ => None,
    };
    let of_self = of_self.filter(|name| *name != "'_");
    let borrowed = of_self.or(scope.lifetimes.get(declared)).cloned();
    scope.elided = borrowed.map_or(Elided::Kept, Elided::Named);
    Ok((inputs, scope.output(&function.sig.output)?))
}
