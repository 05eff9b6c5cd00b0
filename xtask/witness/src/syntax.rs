//! rustdoc's types and bounds, as source text for a free function of another crate.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use rustdoc_types::{
    Abi, AssocItemConstraintKind, Crate, GenericArg, GenericArgs, GenericBound, GenericParamDef,
    GenericParamDefKind, Generics, Path, PreciseCapturingArg, Term, TraitBoundModifier, Type,
    WherePredicate,
};

use crate::names::Names;

/// What is written for a lifetime that the source left out.
#[derive(Clone)]
pub enum Elided {
    Kept,
    /// A new parameter each time, as in an impl's header or among a function's inputs.
    Fresh,
    Named(String),
}

/// The generic parameters of the function that is being written, and what it may assume of them.
#[derive(Clone)]
pub struct Scope<'a> {
    krate: &'a Crate,
    names: &'a Names,
    pub elided: Elided,
    pub lifetimes: Vec<String>,
    /// The name and the declaration of each type and constant.
    pub params: Vec<(String, String)>,
    pub predicates: Vec<String>,
    /// What is written for `Self`, and for a parameter that is left to its default.
    pub replaced: HashMap<String, String>,
}

/// The texts of `items`, with `separator` between them.
pub fn join<T>(
    items: impl IntoIterator<Item = T>,
    separator: &str,
    text: impl FnMut(T) -> Result<String>,
) -> Result<String> {
    let texts: Result<Vec<_>> = items.into_iter().map(text).collect();
    Ok(texts?.join(separator))
}

/// `<A, B>` for the parameters that a caller can name.
pub fn arguments(generics: &Generics) -> String {
    let names = generics.params.iter().map(|param| &*param.name);
    format!("<{}>", Vec::from_iter(names).join(", "))
}

impl<'a> Scope<'a> {
    pub fn new(krate: &'a Crate, names: &'a Names) -> Self {
        Self {
            krate,
            names,
            elided: Elided::Kept,
            lifetimes: Vec::new(),
            params: Vec::new(),
            predicates: Vec::new(),
            replaced: HashMap::new(),
        }
    }

    /// Adds a type parameter.
    pub fn add(&mut self, name: &str) {
        self.params.push((name.into(), name.into()));
    }

    /// Adds an item's parameters and bounds.
    pub fn declare(&mut self, generics: &Generics) -> Result<()> {
        for GenericParamDef { name, kind } in &generics.params {
            match kind {
                GenericParamDefKind::Lifetime { outlives } => {
                    self.lifetimes.push(name.clone());
                    self.outlives(name, outlives);
                }
                // An `impl Trait` among the inputs, which stays there.
                GenericParamDefKind::Type {
                    is_synthetic: true, ..
                } => {}
                GenericParamDefKind::Type { bounds, .. } => {
                    if !self.replaced.contains_key(name) {
                        self.add(name);
                    }
                    self.assume("", &Type::Generic(name.clone()), bounds)?;
                }
                GenericParamDefKind::Const { type_, .. } => {
                    let declaration = format!("const {name}: {}", self.type_(type_)?);
                    self.params.push((name.clone(), declaration));
                }
            }
        }
        for predicate in &generics.where_predicates {
            match predicate {
                WherePredicate::BoundPredicate {
                    type_,
                    bounds,
                    generic_params,
                } => self.assume(&binder(generic_params), type_, bounds)?,
                WherePredicate::LifetimePredicate { lifetime, outlives } => {
                    self.outlives(lifetime, outlives);
                }
                WherePredicate::EqPredicate { .. } => bail!("Rust has no syntax for this bound"),
            }
        }
        Ok(())
    }

    fn outlives(&mut self, lifetime: &str, others: &[String]) {
        let each = others.iter().map(|other| format!("{lifetime}: {other}"));
        self.predicates.extend(each);
    }

    fn assume(&mut self, binder: &str, type_: &Type, bounds: &[GenericBound]) -> Result<()> {
        let (type_, bounds) = (self.type_(type_)?, self.bounds(bounds)?);
        if !bounds.is_empty() {
            self.predicates.push(format!("{binder}{type_}: {bounds}"));
        }
        Ok(())
    }

    /// `<'a, T>`, to declare.
    pub fn generics(&self) -> String {
        let params = self.params.iter().map(|(_, declaration)| declaration);
        let all = Vec::from_iter(self.lifetimes.iter().chain(params).map(String::as_str));
        format!("<{}>", all.join(", "))
    }

    /// `::<T>`, with the parameters from the `first` on.
    pub fn turbofish(&self, first: usize) -> String {
        let names = self.params[first..].iter().map(|(name, _)| &**name);
        format!("::<{}>", Vec::from_iter(names).join(", "))
    }

    /// A function's head, up to its body.
    pub fn head(&self, name: &str, inputs: &[String], output: &str) -> String {
        let inputs = (0..).zip(inputs).map(|(n, type_)| format!("a{n}: {type_}"));
        let (generics, inputs) = (self.generics(), Vec::from_iter(inputs).join(", "));
        let predicates = self.predicates.join(", ");
        format!("fn {name}{generics}({inputs}) -> {output} where {predicates}")
    }

    pub fn type_(&mut self, type_: &Type) -> Result<String> {
        Ok(match type_ {
            Type::ResolvedPath(path) => self.path(path)?,
            Type::Generic(name) => self.replaced.get(name).unwrap_or(name).clone(),
            Type::Primitive(name) if name == "never" => "!".into(),
            Type::Primitive(name) => name.clone(),
            Type::Tuple(types) => {
                format!("({})", join(types, " ", |one| Ok(self.type_(one)? + ","))?)
            }
            Type::Slice(element) => format!("[{}]", self.type_(element)?),
            Type::Array { type_, len } => format!("[{}; {len}]", self.type_(type_)?),
            Type::ImplTrait(bounds) => format!("(impl {})", self.bounds(bounds)?),
            Type::DynTrait(object) => {
                let traits = join(&object.traits, " + ", |one| {
                    Ok(binder(&one.generic_params) + &self.path(&one.trait_)?)
                })?;
                match &object.lifetime {
                    Some(name) => format!("(dyn {traits} + {})", self.lifetime(name)),
                    None => format!("(dyn {traits})"),
                }
            }
            Type::RawPointer { is_mutable, type_ } => {
                let access = if *is_mutable { "mut" } else { "const" };
                format!("*{access} {}", self.type_(type_)?)
            }
            Type::BorrowedRef {
                lifetime,
                is_mutable,
                type_,
            } => {
                let lifetime = self.lifetime(lifetime.as_deref().unwrap_or("'_"));
                let access = if *is_mutable { "mut " } else { "" };
                format!("&{lifetime} {access}{}", self.type_(type_)?)
            }
            Type::FunctionPointer(pointer) => {
                let (header, sig) = (&pointer.header, &pointer.sig);
                let abi = match &header.abi {
                    Abi::Rust => "Rust",
                    Abi::C { unwind: false } => "C",
                    Abi::C { unwind: true } => "C-unwind",
                    Abi::System { unwind: false } => "system",
                    other => bail!("the ABI {other:?} is not provided for"),
                };
                let inputs = sig.inputs.iter().map(|(_, type_)| type_);
                format!(
                    "{}{}extern \"{abi}\" fn{}",
                    binder(&pointer.generic_params),
                    if header.is_unsafe { "unsafe " } else { "" },
                    self.signature(inputs, sig.is_c_variadic, &sig.output)?
                )
            }
            Type::QualifiedPath {
                name,
                args,
                self_type,
                trait_,
            } => {
                let this = self.type_(self_type)?;
                let args = self.args(args.as_deref())?;
                // rustdoc leaves out the trait's arguments where the source says `T::Name`.
                let is_short =
                    this == "Self" || self.params.iter().any(|(param, _)| *param == this);
                match trait_ {
                    Some(trait_) if trait_.args.is_some() || !is_short => {
                        format!("<{this} as {}>::{name}{args}", self.path(trait_)?)
                    }
                    _ => format!("{this}::{name}{args}"),
                }
            }
            Type::Infer | Type::Pat { .. } => bail!("{type_:?} has no place in a signature"),
        })
    }

    /// The inputs and output of `fn` or `Fn`, where elided lifetimes have a meaning of their own.
    fn signature<'t>(
        &mut self,
        inputs: impl IntoIterator<Item = &'t Type>,
        is_variadic: bool,
        output: &Option<Type>,
    ) -> Result<String> {
        let outer = std::mem::replace(&mut self.elided, Elided::Kept);
        let inputs = join(inputs, ", ", |type_| self.type_(type_))?;
        let output = self.output(output)?;
        self.elided = outer;
        let more = if is_variadic { ", ..." } else { "" };
        Ok(format!("({inputs}{more}) -> {output}"))
    }

    pub fn output(&mut self, output: &Option<Type>) -> Result<String> {
        output
            .as_ref()
            .map_or(Ok("()".into()), |type_| self.type_(type_))
    }

    fn lifetime(&mut self, name: &str) -> String {
        match (name, &self.elided) {
            ("'_", Elided::Named(name)) => name.clone(),
            ("'_", Elided::Fresh) => {
                let name = format!("'elided{}", self.lifetimes.len());
                self.lifetimes.push(name.clone());
                name
            }
            _ => name.into(),
        }
    }

    pub fn path(&mut self, path: &Path) -> Result<String> {
        let name = self.names.of(self.krate, path.id);
        let name = name.with_context(|| format!("users cannot name `{}`", path.path))?;
        Ok(name + &self.args(path.args.as_deref())?)
    }

    pub fn arg(&mut self, arg: &GenericArg) -> Result<String> {
        Ok(match arg {
            GenericArg::Lifetime(name) => self.lifetime(name),
            GenericArg::Type(type_) => self.type_(type_)?,
            GenericArg::Const(constant) => constant.expr.clone(),
            GenericArg::Infer => "_".into(),
        })
    }

    fn args(&mut self, args: Option<&GenericArgs>) -> Result<String> {
        let (args, constraints) = match args {
            None => return Ok(String::new()),
            Some(GenericArgs::AngleBracketed { args, constraints }) => (args, constraints),
            Some(GenericArgs::Parenthesized { inputs, output }) => {
                return self.signature(inputs, false, output);
            }
            Some(GenericArgs::ReturnTypeNotation) => bail!("`(..)` is unstable"),
        };
        let mut texts = Vec::new();
        for arg in args {
            texts.push(self.arg(arg)?);
        }
        for constraint in constraints {
            let name = constraint.name.clone() + &self.args(constraint.args.as_deref())?;
            texts.push(match &constraint.binding {
                AssocItemConstraintKind::Equality(Term::Type(type_)) => {
                    format!("{name} = {}", self.type_(type_)?)
                }
                AssocItemConstraintKind::Equality(Term::Constant(constant)) => {
                    format!("{name} = {}", constant.expr)
                }
                AssocItemConstraintKind::Constraint(bounds) => {
                    format!("{name}: {}", self.bounds(bounds)?)
                }
            });
        }
        Ok(format!("<{}>", texts.join(", ")))
    }

    pub fn bounds<'b>(
        &mut self,
        bounds: impl IntoIterator<Item = &'b GenericBound>,
    ) -> Result<String> {
        join(bounds, " + ", |bound| match bound {
            GenericBound::TraitBound {
                trait_,
                generic_params,
                ..
            } => {
                let maybe = if is_maybe(bound) { "?" } else { "" };
                Ok(binder(generic_params) + maybe + &self.path(trait_)?)
            }
            GenericBound::Outlives(name) => Ok(self.lifetime(name)),
            GenericBound::Use(captured) => {
                let captured = join(captured, ", ", |one| match one {
                    PreciseCapturingArg::Lifetime(name) => Ok(self.lifetime(name)),
                    PreciseCapturingArg::Param(name) => self.type_(&Type::Generic(name.clone())),
                })?;
                Ok(format!("use<{captured}>"))
            }
        })
    }
}

/// Whether the bound is `?Sized`.
pub fn is_maybe(bound: &GenericBound) -> bool {
    matches!(
        bound,
        GenericBound::TraitBound {
            modifier: TraitBoundModifier::Maybe,
            ..
        }
    )
}

/// `for<'a>`
fn binder(params: &[GenericParamDef]) -> String {
    let names = Vec::from_iter(params.iter().map(|param| &*param.name));
    match names[..] {
        [] => String::new(),
        _ => format!("for<{}> ", names.join(", ")),
    }
}
