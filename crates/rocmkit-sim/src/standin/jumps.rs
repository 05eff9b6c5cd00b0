//! What a jump library exports, and its machine code for x86-64.
//!
//! The library has one word of data, its slot. The slot points to a list of tables, and each
//! function jumps through one entry of one table, which leaves its arguments as they are.

/// The name under which a jump library exports its slot.
pub const SLOT: &str = "rocmkitSimSlot";
/// The name under which the library that holds the simulator exports the list of tables.
pub const TABLES: &str = "rocmkitSimTables";

/// Both formats have their headers in the first page, then a page that starts with the slot, and
/// then the code. Addresses are also offsets in the file.
pub const PAGE: usize = 0x1000;
pub const DATA: usize = PAGE;
pub const CODE: usize = 2 * PAGE;
pub const FUNCTION_SIZE: usize = 32;

/// One function.
#[derive(Clone, Copy)]
pub struct Export {
    pub name: &'static str,
    pub version: &'static str,
    /// The offsets of its table in the list, and of its entry in that table.
    pub entry: (u8, usize),
    /// Whether its first argument is replaced by its name.
    pub passes_name: bool,
}

/// A library to write.
pub struct Library<'a> {
    pub name: &'a str,
    pub exports: &'a [Export],
    /// The library from which the system's loader fills the slot. With none, the program does.
    pub simulator: Option<&'a str>,
}

/// The register of the first argument, by its number in instructions.
#[derive(Clone, Copy)]
pub enum FirstArgument {
    Rcx = 1,
    Rdi = 7,
}

/// The address of the function with this index.
pub fn address(index: usize) -> usize {
    CODE + index * FUNCTION_SIZE
}

/// A file as far as the end of its code, with the first two pages left blank.
pub fn with_code(exports: &[Export], first: FirstArgument) -> Vec<u8> {
    let (mut file, mut names) = (vec![0; CODE], Vec::new());
    let relative = |file: &mut Vec<u8>, opcode: [u8; 3], target: usize| {
        file.extend(opcode);
        put(file, &[(4, target.wrapping_sub(file.len() + 4))]);
    };
    for (index, export) in exports.iter().enumerate() {
        if export.passes_name {
            // lea FIRST, [rip + name]
            let name = address(exports.len()) + text(&mut names, export.name);
            relative(&mut file, [0x48, 0x8d, (first as u8) << 3 | 5], name);
        }
        // No calling convention passes anything in r11, or expects it to be kept.
        // mov r11, [rip + slot]; mov r11, [r11 + table]; jmp [r11 + entry]
        relative(&mut file, [0x4c, 0x8b, 0x1d], DATA);
        file.extend([0x4d, 0x8b, 0x5b, export.entry.0, 0x41, 0xff, 0xa3]);
        put(&mut file, &[(4, export.entry.1)]);
        file.resize(address(index + 1), 0xcc);
    }
    file.append(&mut names);
    file
}

/// Appends little-endian fields, each given as its size and its value.
pub fn put(bytes: &mut Vec<u8>, fields: &[(usize, usize)]) {
    for &(size, value) in fields {
        bytes.extend(&(value as u64).to_le_bytes()[..size]);
    }
}

/// Appends a C string, and returns its offset.
pub fn text(bytes: &mut Vec<u8>, text: &str) -> usize {
    let start = bytes.len();
    bytes.extend(text.bytes().chain([0]));
    start
}
