//! Decides whether a shipped declaration still serves a library that was built from other headers.
//!
//! Only what the machine sees counts. Names of parameters and types, `const`, the sign of an
//! integer and fields that take the place of reserved ones all change between releases, and no
//! caller is the worse for it.

use crate::items::{Bindings, Item, Kind};

/// How deep types may nest. A declaration that goes deeper counts as different.
const DEPTH: usize = 64;

/// The bindings in which one library's names are looked up, its own first.
pub struct Scope<'a> {
    pub files: Vec<&'a Bindings>,
    /// The size of C's `long` on the target.
    pub long: usize,
}

/// A type, with aliases followed. What it is made of is still text.
enum Type<'a> {
    Void,
    Integer(usize),
    Float(usize),
    Pointer(&'a str),
    Array(&'a str, usize),
    /// A pointer to a function with this signature.
    Function(&'a str),
    Record(&'a Item),
    Unknown(&'a str),
}

struct Layout<'a> {
    size: usize,
    align: usize,
    fields: Vec<Field<'a>>,
}

struct Field<'a> {
    name: &'a str,
    type_: &'a str,
    offset: usize,
    size: usize,
}

impl Field<'_> {
    /// Whether it only holds room, for later releases or for bindgen's padding and bit fields.
    fn is_filler(&self) -> bool {
        let name = self.name.to_ascii_lowercase();
        let starts = ["pad", "_bindgen", "__bindgen_padding", "_bitfield"];
        name.contains("reserved") || starts.iter().any(|start| name.starts_with(start))
    }
}

impl<'a> Scope<'a> {
    /// The item that has this name in the namespace of `kind`.
    pub fn find(&self, name: &str, kind: Kind) -> Option<&'a Item> {
        self.files.iter().find_map(|file| file.find(name, kind))
    }

    fn resolve(&self, mut text: &'a str) -> Type<'a> {
        for _ in 0..DEPTH {
            let between = |start, end| text.strip_prefix(start)?.strip_suffix(end);
            if let Some(target) = between("*mut ", "").or(between("*const ", "")) {
                return Type::Pointer(target);
            }
            if let Some(signature) = between("Option<unsafe extern \"C\" fn", ">") {
                return Type::Function(signature);
            }
            if let Some((element, len)) = between("[", "]").and_then(|it| it.rsplit_once("; "))
                && let Ok(len) = len.trim_end_matches("usize").parse()
            {
                return Type::Array(element, len);
            }
            if let Some(bytes) = between("__BindgenBitfieldUnit<", ">") {
                text = bytes;
                continue;
            }
            return match text {
                "c_void" => Type::Void,
                "bool" | "u8" | "i8" | "c_char" | "c_schar" | "c_uchar" => Type::Integer(1),
                "u16" | "i16" | "c_short" | "c_ushort" => Type::Integer(2),
                "u32" | "i32" | "c_int" | "c_uint" => Type::Integer(4),
                "u64" | "i64" | "usize" | "isize" | "c_longlong" | "c_ulonglong" => {
                    Type::Integer(8)
                }
                "c_long" | "c_ulong" => Type::Integer(self.long),
                "f32" => Type::Float(4),
                "f64" => Type::Float(8),
                _ => match self.find(text, Kind::Alias) {
                    Some(alias) if alias.kind == Kind::Alias => {
                        text = alias.value();
                        continue;
                    }
                    Some(record) => Type::Record(record),
                    None => break,
                },
            };
        }
        Type::Unknown(text)
    }

    /// The size and alignment of a type, if they can be told.
    fn measure(&self, text: &'a str, depth: usize) -> Option<(usize, usize)> {
        let depth = depth.checked_sub(1)?;
        match self.resolve(text) {
            Type::Integer(size) | Type::Float(size) => Some((size, size)),
            Type::Pointer(_) | Type::Function(_) => Some((8, 8)),
            Type::Array(element, len) => {
                let (size, align) = self.measure(element, depth)?;
                Some((size.checked_mul(len)?, align))
            }
            Type::Record(record) => self.layout(record, depth).map(|it| (it.size, it.align)),
            Type::Void | Type::Unknown(_) => None,
        }
    }

    /// Lays a record out as `repr(C)` does.
    fn layout(&self, record: &'a Item, depth: usize) -> Option<Layout<'a>> {
        let (head, body) = record.text.strip_suffix('}')?.split_once('{')?;
        let number = |after| head.split_once(after)?.1.split_once(')')?.0.parse().ok();
        let packed = number(" packed(").or(head.contains(" packed)").then_some(1));
        let (mut end, mut align, mut fields) = (0usize, number("(align(").unwrap_or(1), Vec::new());
        for field in split(body).0 {
            let (name, type_) = field.trim_start_matches("pub ").split_once(": ")?;
            let (size, own) = self.measure(type_, depth)?;
            let own = own.min(packed.unwrap_or(own));
            let offset = match head.contains("pub union ") {
                true => 0,
                false => end.checked_next_multiple_of(own)?,
            };
            (end, align) = (end.max(offset.checked_add(size)?), align.max(own));
            fields.push(Field {
                name,
                type_,
                offset,
                size,
            });
        }
        Some(Layout {
            size: end.checked_next_multiple_of(align)?,
            align,
            fields,
        })
    }
}

/// Compares shipped declarations with those of the installed headers.
pub struct Comparison<'a> {
    pub shipped: Scope<'a>,
    pub installed: Scope<'a>,
    /// The pairs of records that are being compared, since one may point to itself.
    open: Vec<(&'a str, &'a str)>,
}

impl<'a> Comparison<'a> {
    pub fn new(shipped: Scope<'a>, installed: Scope<'a>) -> Self {
        Self {
            shipped,
            installed,
            open: Vec::new(),
        }
    }

    /// Whether code that was written against `old` works with a library that declares `new`.
    pub fn agree(&mut self, old: &'a Item, new: &'a Item) -> bool {
        match (old.kind, new.kind) {
            (Kind::Constant, Kind::Constant) => bits(old.value()) == bits(new.value()),
            (Kind::Function, Kind::Function) | (Kind::Variadic, Kind::Variadic) => {
                self.signatures(old.signature(), new.signature())
            }
            _ => old.kind.is_type() && self.types(&old.name, &new.name, false),
        }
    }

    fn signatures(&mut self, old: &'a str, new: &'a str) -> bool {
        let (old, new) = (signature_types(old), signature_types(new));
        old.len() == new.len() && old.iter().zip(new).all(|(a, b)| self.types(a, b, false))
    }

    fn types(&mut self, old: &'a str, new: &'a str, is_pointed_to: bool) -> bool {
        let is_opaque = |record: &Item| record.text.contains("{ _unused: ");
        match (self.shipped.resolve(old), self.installed.resolve(new)) {
            (Type::Void, Type::Void) => true,
            (Type::Void, _) | (_, Type::Void) => is_pointed_to,
            (Type::Integer(a), Type::Integer(b)) | (Type::Float(a), Type::Float(b)) => a == b,
            (Type::Pointer(a), Type::Pointer(b)) => self.types(a, b, true),
            (Type::Array(a, m), Type::Array(b, n)) => m == n && self.types(a, b, false),
            (Type::Function(a), Type::Function(b)) => self.signatures(a, b),
            (Type::Record(a), Type::Record(b)) if is_opaque(a) || is_opaque(b) => {
                is_pointed_to || is_opaque(a) == is_opaque(b)
            }
            (Type::Record(a), Type::Record(b)) => self.records(a, b),
            (Type::Unknown(a), Type::Unknown(b)) => a == b,
            _ => false,
        }
    }

    fn records(&mut self, old: &'a Item, new: &'a Item) -> bool {
        let pair = (&*old.name, &*new.name);
        if self.open.contains(&pair) {
            return true;
        }
        let layouts = (self.shipped.layout(old, DEPTH)).zip(self.installed.layout(new, DEPTH));
        let Some((a, b)) = layouts else {
            return old.text == new.text;
        };
        self.open.push(pair);
        let is_kept = |field: &Field<'a>| match b.fields.iter().find(|it| it.name == field.name) {
            Some(it) => it.offset == field.offset && self.types(field.type_, it.type_, false),
            // It was renamed, or is reserved room in these headers.
            None => {
                let mut here = b.fields.iter().filter(|it| it.offset == field.offset);
                here.clone().next().is_none()
                    || here.any(|it| it.is_filler() || it.size == field.size)
            }
        };
        let agree = (a.size, a.align) == (b.size, b.align)
            && a.fields.iter().filter(|it| !it.is_filler()).all(is_kept);
        self.open.pop();
        agree
    }
}

/// A constant's value, in a form that is the same for a signed and an unsigned enum.
fn bits(value: &str) -> Result<i128, &str> {
    match value.parse::<i32>() {
        Ok(signed) => Ok(signed.cast_unsigned().into()),
        Err(_) => value.parse().map_err(|_| value),
    }
}

/// The types of the parameters in `(a: A, b: B) -> R`, and then that of the result.
fn signature_types(signature: &str) -> Vec<&str> {
    let (parameters, rest) = split(signature.strip_prefix('(').unwrap_or(signature));
    (parameters.into_iter())
        .map(|it| it.split_once(": ").map_or(it, |(_, type_)| type_))
        .chain([rest.strip_prefix(" -> ").unwrap_or("c_void")])
        .collect()
}

/// The entries of a list, up to its end or its closing parenthesis, and what follows that.
fn split(list: &str) -> (Vec<&str>, &str) {
    let (mut entries, mut start, mut depth, mut end) = (Vec::new(), 0, 0, list.len());
    for (at, c) in list.char_indices() {
        match c {
            '(' => depth += 1,
            ')' if depth == 0 => {
                end = at;
                break;
            }
            ')' => depth -= 1,
            ',' if depth == 0 => {
                entries.push(list[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    entries.extend(Some(list[start..end].trim()).filter(|last| !last.is_empty()));
    (entries, list.get(end + 1..).unwrap_or(""))
}
