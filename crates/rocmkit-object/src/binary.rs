//! A file that holds GPU code, and the choice of code for a device.

use std::collections::HashSet;
use std::path::Path;

use crate::container::Scan;
use crate::error::{error, require};
use crate::span::Span;
use crate::{Bundle, CodeObject, Entry, KpackMarker, Result, Spirv, Target, Unpacker, target};

/// The outermost format of a [`Binary`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A bare code object.
    CodeObject,
    /// Clang offload bundles, plain or compressed.
    Bundle,
    /// LLVM offload binaries.
    OffloadBinary,
    /// An ELF executable, shared library or object file for the host.
    Elf,
    /// A Windows executable or DLL.
    Pe,
    /// A Windows object file.
    Coff,
    /// A static library.
    Archive,
    /// A kpack archive.
    Kpack,
}

/// Checked code, ready for the runtime.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Image {
    /// Machine code.
    CodeObject(CodeObject),
    /// SPIR-V, which the runtime compiles.
    Spirv(Spirv),
}

impl Image {
    /// What to pass to `hipModuleLoadData`.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::CodeObject(object) => object.bytes(),
            Self::Spirv(spirv) => spirv.bundle(),
        }
    }

    /// The code object, which has the kernels' metadata; `None` for SPIR-V.
    pub fn code_object(&self) -> Option<&CodeObject> {
        match self {
            Self::CodeObject(object) => Some(object),
            Self::Spirv(_) => None,
        }
    }
}

/// The table of contents of a file that may hold GPU code.
///
/// Making one reads the headers alone, so it is quick and small even for a large library.
///
/// ```
/// let binary = rocmkit_object::Binary::open("tests/data/sample.co")?;
/// assert_eq!(binary.targets().len(), 5);
///
/// let entry = binary.bundles()[0].best(&"gfx90a:sramecc+:xnack-".parse()?)?;
/// assert_eq!(entry.id(), "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-");
/// assert!(entry.read()?.starts_with(b"\x7fELF"));
/// # Ok::<(), rocmkit_object::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Binary<'a> {
    format: Format,
    bundles: Vec<Bundle<'a>>,
    marker: Option<KpackMarker>,
    file: Span<'a>,
}

impl Binary<'static> {
    /// Lists a file, which stays open for reading its entries.
    ///
    /// If the file has a [kpack marker](Self::kpack), its bundles come from the archives that are
    /// installed. `ROCM_KPACK_PATH` and `ROCM_KPACK_PATH_PREFIX` work as they do in the runtime.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || -> Result<Self> {
            let mut binary = Self::scan(&Span::open(path)?)?;
            if let Some(marker) = &mut binary.marker {
                binary.bundles.append(&mut marker.follow(path)?);
            }
            Ok(binary)
        };
        open().map_err(|e| e.within(path.display()))
    }
}

impl<'a> Binary<'a> {
    /// Lists a file that is in memory.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        Self::scan(&Span::of(bytes))
    }

    fn scan(span: &Span<'a>) -> Result<Self> {
        require!(span.len() > 0, "the input is empty");
        let (format, scan) = Scan::run(span)?;
        Ok(Self {
            format,
            bundles: scan.bundles,
            marker: scan.marker,
            file: span.clone(),
        })
    }

    /// Adds the code that a program or library holds as plain data, as `include_bytes!` leaves it,
    /// after the other bundles. This reads the whole file.
    ///
    /// A file of any other format is left as it is, and so is one with a [kpack marker](Self::kpack).
    pub fn with_embedded(mut self) -> Result<Self> {
        use Format::{Archive, Coff, Elf, Pe};
        if matches!(self.format, Elf | Pe | Coff | Archive) && self.marker.is_none() {
            let mut scan = Scan::new(&self.file);
            scan.embedded(&self.file, &self.bundles)?;
            self.bundles.append(&mut scan.bundles);
        }
        Ok(self)
    }

    /// The outermost format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Its bundles, usually one for each translation unit.
    pub fn bundles(&self) -> &[Bundle<'a>] {
        &self.bundles
    }

    /// The marker of a library whose GPU code has been moved out to kpack archives.
    pub fn kpack(&self) -> Option<&KpackMarker> {
        self.marker.as_ref()
    }

    /// The targets that it has any code for, each once, in the order in which they first appear.
    pub fn targets(&self) -> Vec<&Target> {
        let mut seen = HashSet::new();
        let entries = self.bundles.iter().flat_map(Bundle::entries);
        entries
            .filter_map(Entry::target)
            .filter(|&target| seen.insert(target))
            .collect()
    }

    /// Reads and checks the code that `device` would load: one image from each bundle that has
    /// any for it. If none has, the error names the device and the targets on offer.
    pub fn select(&self, device: &Target) -> Result<Vec<Image>> {
        let mut unpacker = Unpacker::new();
        self.best(device)?
            .into_iter()
            .map(|entry| unpacker.load(entry, device))
            .collect()
    }

    /// The entries that [`select`](Self::select) would read, going by their labels.
    pub fn best(&self, device: &Target) -> Result<Vec<&Entry<'a>>> {
        let entries: Vec<_> = self
            .bundles
            .iter()
            .filter_map(|bundle| bundle.best(device).ok())
            .collect();
        match &self.marker {
            _ if !entries.is_empty() => Ok(entries),
            Some(marker) => Err(marker.missing(device, &self.targets())),
            None => Err(target::no_match(device, &self.targets())),
        }
    }
}

/// Picks the best code for `device` from a file with one bundle, unpacks it and checks it.
///
/// [`Binary::select`] also serves files with several bundles, and SPIR-V.
///
/// ```
/// let bundle = include_bytes!("../tests/data/sample.co");
/// let object = rocmkit_object::select(bundle, &"gfx1102".parse()?)?;
/// assert_eq!(object.target().processor(), "gfx11-generic");
/// assert_eq!(object.kernel("scale").unwrap().wave_size(), 32);
/// # Ok::<(), rocmkit_object::Error>(())
/// ```
pub fn select(bytes: &[u8], device: &Target) -> Result<CodeObject> {
    match Binary::parse(bytes)?.best(device)?[..] {
        [entry] => match Unpacker::new().load(entry, device)? {
            Image::CodeObject(object) => Ok(object),
            Image::Spirv(_) => Err(error!(
                SpirvOnly,
                "the only code for {device} is SPIR-V (amdgcnspirv)"
            )),
        },
        ref all => Err(error!(
            SeveralBundles,
            "{} bundles hold code for {device}; expected one",
            all.len()
        )),
    }
}
