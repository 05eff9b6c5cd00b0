//! The uses of structs, unions, enums and type aliases.

use anyhow::{Context, Result, bail};
use rustdoc_types::{
    Attribute, AttributeRepr, Enum, GenericParamDefKind, Generics, Id, Item, ItemEnum, ReprKind,
    StructKind, VariantKind,
};

use crate::syntax::{Scope, arguments, join};
use crate::uses::Witness;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Unit,
    Tuple,
    Named,
}

/// The public fields of a struct, union or variant.
struct Fields {
    shape: Shape,
    names: Vec<String>,
    types: Vec<String>,
    /// Whether there are no others, and may never be.
    are_all: bool,
}

impl Fields {
    /// The expression that makes `path` from the parameters `a0`, `a1` and so on.
    fn literal(&self, path: &str) -> String {
        let each = (0..).zip(&self.names).map(|(n, name)| match self.shape {
            Shape::Named => format!("r#{name}: a{n}"),
            _ => format!("a{n}"),
        });
        let each = Vec::from_iter(each).join(", ");
        match self.shape {
            Shape::Unit => path.into(),
            Shape::Tuple => format!("{path}({each})"),
            Shape::Named => format!("{path} {{ {each} }}"),
        }
    }

    /// Each field's name as it is written after a dot, and its type.
    fn each(&self) -> impl Iterator<Item = (String, &String)> {
        let raw = if self.shape == Shape::Named { "r#" } else { "" };
        let names = self.names.iter().map(move |name| format!("{raw}{name}"));
        names.zip(&self.types)
    }
}

impl<'a> Witness<'a> {
    pub fn data_type(&mut self, path: &str, item: &Item) -> Result<()> {
        let generics = generics_of(item).context("it is not a type")?;
        let mut scope = self.scope();
        let this = format!("{path}{}", arguments(generics));
        scope.replaced.insert("Self".into(), this.clone());
        scope.declare(generics)?;
        self.defaults(path, generics)?;

        let first = match (&item.inner, self.names.of(self.krate, item.id)) {
            (ItemEnum::TypeAlias(alias), _) => scope.type_(&alias.type_)?,
            (_, first) => first.unwrap_or(path.into()) + &arguments(generics),
        };
        self.same(path, &scope, &this, &first);
        // What is in a type is used under the first of its names.
        if first != this {
            return Ok(());
        }
        let fields = match &item.inner {
            ItemEnum::Enum(body) => return self.variants(path, &this, scope, item, body),
            ItemEnum::Union(body) => {
                self.named(&mut scope, item, &body.fields, body.has_stripped_fields)?
            }
            ItemEnum::Struct(body) => match &body.kind {
                StructKind::Unit => self.fields(&mut scope, item, Shape::Unit, &[])?,
                StructKind::Tuple(ids) => self.fields(&mut scope, item, Shape::Tuple, ids)?,
                StructKind::Plain {
                    fields,
                    has_stripped_fields,
                } => self.named(&mut scope, item, fields, *has_stripped_fields)?,
            },
            _ => return Ok(()),
        };
        for (name, type_) in fields.each() {
            let what = format!("the field `{}` of {path}", name.trim_start_matches("r#"));
            let body = format!("unsafe {{ &raw mut (*a0).{name} }}");
            let (from, to) = (format!("*mut {this}"), format!("*mut {type_}"));
            self.function(&what, &scope, &[from], &to, &body);
        }
        let is_struct = matches!(item.inner, ItemEnum::Struct(_));
        if fields.are_all && is_struct {
            let what = format!("a literal of {path}");
            self.function(&what, &scope, &fields.types, &this, &fields.literal(path));
        }
        if let (Some(repr), true) = (repr(item), fields.are_all && generics.params.is_empty()) {
            let keyword = if is_struct { "struct" } else { "union" };
            self.layout(path, keyword, repr, &fields)?;
        }
        Ok(())
    }

    fn same(&mut self, what: &str, scope: &Scope, one: &str, other: &str) {
        let (from, to) = (format!("*mut {one}"), format!("*mut {other}"));
        self.function(what, scope, &[from], &to, "a0");
    }

    fn defaults(&mut self, path: &str, generics: &Generics) -> Result<()> {
        let (mut scope, mut short, mut long) = (self.scope(), Vec::new(), Vec::new());
        for param in &generics.params {
            if let GenericParamDefKind::Type {
                default: Some(default),
                ..
            } = &param.kind
            {
                let default = scope.type_(default)?;
                scope.replaced.insert(param.name.clone(), default.clone());
                long.push(default);
            } else {
                short.push(param.name.clone());
                long.push(param.name.clone());
            }
        }
        if short != long {
            scope.declare(generics)?;
            let [short, long] = [short, long].map(|args| format!("{path}<{}>", args.join(", ")));
            self.same(&format!("the defaults of {path}"), &scope, &short, &long);
        }
        Ok(())
    }

    fn named(&self, scope: &mut Scope, item: &Item, ids: &[Id], more: bool) -> Result<Fields> {
        let ids = ids.iter().copied().map(Some).chain(more.then_some(None));
        self.fields(scope, item, Shape::Named, &Vec::from_iter(ids))
    }

    /// `ids` has a `None` for what is private.
    fn fields(
        &self,
        scope: &mut Scope,
        item: &Item,
        shape: Shape,
        ids: &[Option<Id>],
    ) -> Result<Fields> {
        let (mut names, mut types) = (Vec::new(), Vec::new());
        for (name, field) in self.items(&Vec::from_iter(ids.iter().flatten().copied())) {
            if let ItemEnum::StructField(type_) = &field.inner {
                names.push(name.into());
                types.push(scope.type_(type_)?);
            }
        }
        Ok(Fields {
            shape,
            are_all: is_exhaustive(item) && names.len() == ids.len(),
            names,
            types,
        })
    }

    /// Compares the layout with that of a twin, which is declared as the release declared it.
    fn layout(
        &mut self,
        path: &str,
        keyword: &str,
        repr: &AttributeRepr,
        fields: &Fields,
    ) -> Result<()> {
        let mut options = match repr.kind {
            ReprKind::C => String::from("C"),
            ReprKind::Transparent => String::from("transparent"),
            ReprKind::Rust | ReprKind::Simd => return Ok(()),
        };
        options.extend(repr.align.map(|bytes| format!(", align({bytes})")));
        options.extend(repr.packed.map(|bytes| format!(", packed({bytes})")));
        let members = join(fields.types.iter().enumerate(), ", ", |(n, type_)| {
            Ok(format!("f{n}: {type_}"))
        })?;
        let mut equal = format!("size_of::<{path}>() == size_of::<Twin>()");
        equal += &format!(" && align_of::<{path}>() == align_of::<Twin>()");
        for (n, (name, _)) in fields.each().enumerate() {
            equal += &format!(" && offset_of!({path}, {name}) == offset_of!(Twin, f{n})");
        }
        let code = format!(
            "use ::std::mem::offset_of; #[repr({options})] {keyword} Twin {{ {members} }} \
             assert!({equal}, \"it has changed\");"
        );
        self.line(&format!("the layout of {path}"), &code);
        Ok(())
    }

    fn variants(
        &mut self,
        path: &str,
        this: &str,
        mut scope: Scope<'a>,
        item: &Item,
        body: &Enum,
    ) -> Result<()> {
        let (mut arms, mut numbers, mut next) = (String::new(), Some(Vec::new()), 0_i128);
        for (name, variant) in self.items(&body.variants) {
            let ItemEnum::Variant(inner) = &variant.inner else {
                bail!("{name} is not a variant");
            };
            let path = format!("{path}::{name}");
            let fields = match &inner.kind {
                VariantKind::Plain => self.fields(&mut scope, variant, Shape::Unit, &[])?,
                VariantKind::Tuple(ids) => self.fields(&mut scope, variant, Shape::Tuple, ids)?,
                VariantKind::Struct {
                    fields,
                    has_stripped_fields,
                } => self.named(&mut scope, variant, fields, *has_stripped_fields)?,
            };
            if fields.are_all {
                self.function(&path, &scope, &fields.types, this, &fields.literal(&path));
            } else {
                let reads = join(fields.each(), " ", |(name, type_)| {
                    Ok(format!(
                        "if let {path} {{ {name}: field, .. }} = &a0 {{ let _: &{type_} = field; }}"
                    ))
                })?;
                let body = format!("if let {path} {{ .. }} = &a0 {{}} {reads}");
                self.function(&path, &scope, &[this.into()], "()", &body);
            }
            arms += &format!("{path} {{ .. }} => {{}} ");

            if let Some(given) = &inner.discriminant {
                next = given.value.parse()?;
            }
            numbers = numbers.filter(|_| fields.shape == Shape::Unit && fields.are_all);
            numbers
                .iter_mut()
                .for_each(|all| all.push((path.clone(), next)));
            next += 1;
        }
        if body.has_stripped_variants {
            return Ok(());
        }
        if is_exhaustive(item) {
            let (what, body) = (
                format!("a match on {path}"),
                format!("match a0 {{ {arms} }}"),
            );
            self.function(&what, &scope, &[this.into()], "()", &body);
        }
        let Some(numbers) = numbers else {
            return Ok(());
        };
        if let Some(integer) = repr(item).and_then(|repr| repr.int.as_ref()) {
            let code = format!("assert!(size_of::<{path}>() == size_of::<{integer}>());");
            self.line(&format!("the layout of {path}"), &code);
        }
        for (path, number) in numbers {
            let code = format!("assert!({path} as i128 == {number}, \"it was {number}\");");
            self.line(&format!("the number of {path}"), &code);
        }
        Ok(())
    }
}

fn is_exhaustive(item: &Item) -> bool {
    !item.attrs.contains(&Attribute::NonExhaustive)
}

fn repr(item: &Item) -> Option<&AttributeRepr> {
    item.attrs.iter().find_map(|attribute| match attribute {
        Attribute::Repr(repr) => Some(repr),
        _ => None,
    })
}

/// The parameters of a type.
pub fn generics_of(item: &Item) -> Option<&Generics> {
    match &item.inner {
        ItemEnum::Struct(body) => Some(&body.generics),
        ItemEnum::Union(body) => Some(&body.generics),
        ItemEnum::Enum(body) => Some(&body.generics),
        ItemEnum::TypeAlias(body) => Some(&body.generics),
        _ => None,
    }
}
