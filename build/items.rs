//! Reads a bindings file, as `generate` prints it, back into its items.

use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Constant,
    Function,
    Variadic,
    Alias,
    /// A struct or a union.
    Record,
    /// An `impl` block, which has the name of its record.
    Impl,
}

impl Kind {
    /// Types have a namespace of their own.
    pub fn is_type(self) -> bool {
        matches!(self, Self::Alias | Self::Record)
    }
}

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: Kind,
    pub name: String,
    /// The whole item, on one line.
    pub text: String,
}

impl Item {
    /// What a constant or an alias stands for.
    pub fn value(&self) -> &str {
        let (_, value) = self.text.split_once(" = ").unwrap_or_default();
        value.trim_end_matches([';', ' '])
    }

    /// The text of a record's fields.
    pub fn fields(&self) -> &str {
        let (_, fields) = self.text.split_once('{').unwrap_or_default();
        fields.trim_end_matches('}')
    }

    /// A function's text from its parameters to its result.
    pub fn signature(&self) -> &str {
        let start = self.text.find('(').unwrap_or(0);
        self.text[start..].trim_end_matches([';', ' ', '}'])
    }
}

/// The items of one library, in the file's order.
pub struct Bindings {
    pub items: Vec<Item>,
    types: HashMap<String, usize>,
    values: HashMap<String, usize>,
}

impl Bindings {
    pub fn parse(file: &str) -> Self {
        let mut all = Self {
            items: Vec::new(),
            types: HashMap::new(),
            values: HashMap::new(),
        };
        for line in file.lines() {
            match all.items.last_mut() {
                // A record has a line for each field.
                Some(open) if open.text.ends_with(['{', ',']) => {
                    open.text.push(' ');
                    open.text.push_str(line.trim());
                }
                _ => all.add(line),
            }
        }
        all
    }

    /// Adds the item that `line` starts, if it starts one.
    fn add(&mut self, line: &str) {
        const STARTS: [(&str, Kind); 7] = [
            ("pub const ", Kind::Constant),
            ("fn ", Kind::Function),
            ("variadic! { fn ", Kind::Variadic),
            ("pub type ", Kind::Alias),
            ("pub struct ", Kind::Record),
            ("pub union ", Kind::Record),
            ("impl", Kind::Impl),
        ];
        let mut head = line;
        while let Some((_, rest)) = head.strip_prefix("#[").and_then(|it| it.split_once("] ")) {
            head = rest;
        }
        let start = |&(start, kind)| Some((head.strip_prefix::<&str>(start)?, kind));
        let Some((rest, kind)) = STARTS.iter().find_map(start) else {
            return;
        };
        let is_name = |word: &&str| kind != Kind::Impl || self.types.contains_key(*word);
        let Some(name) = words(rest).find(is_name) else {
            return;
        };
        if kind != Kind::Impl {
            let names = match kind.is_type() {
                true => &mut self.types,
                false => &mut self.values,
            };
            names.entry(name.into()).or_insert(self.items.len());
        }
        self.items.push(Item {
            kind,
            name: name.into(),
            text: line.trim_end().into(),
        });
    }

    /// The item that has this name in the namespace of `kind`.
    pub fn find(&self, name: &str, kind: Kind) -> Option<&Item> {
        let names = match kind.is_type() {
            true => &self.types,
            false => &self.values,
        };
        Some(&self.items[*names.get(name)?])
    }
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c))
        .filter(|word| !word.is_empty())
}
