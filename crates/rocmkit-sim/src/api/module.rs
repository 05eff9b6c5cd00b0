//! Modules that a program loads itself.

use std::ffi::{c_uint, c_void};
use std::sync::Arc;

use super::{Address, Effect, Out, Text, call, call_that};
use crate::runtime::{Function, Handle, Image, Module, Runtime};
use crate::status::{Result, Status, failure};

fn load(name: &'static str, module: Out<Handle>, read: impl FnOnce() -> Result<Image>) -> Status {
    call_that(Effect::MakesObject, name, |runtime| {
        module.check()?;
        let device = runtime.current()?;
        let image = runtime.unlocked(read)?;
        let loaded = runtime.load(&image, device)?;
        module.set(runtime.modules.insert(loaded))
    })
}

pub(super) extern "C" fn hipModuleLoadData(module: Out<Handle>, image: *const u8) -> Status {
    // SAFETY: the caller passes a whole image.
    load("hipModuleLoadData", module, || unsafe { Image::at(image) })
}

/// The real runtime reads none of the options either.
pub(super) extern "C" fn hipModuleLoadDataEx(
    module: Out<Handle>,
    image: *const u8,
    _count: c_uint,
    _options: *mut c_void,
    _values: *mut c_void,
) -> Status {
    // SAFETY: the caller passes a whole image.
    load("hipModuleLoadDataEx", module, || unsafe {
        Image::at(image)
    })
}

pub(super) extern "C" fn hipModuleLoad(module: Out<Handle>, path: Text) -> Status {
    load("hipModuleLoad", module, || {
        let path = path.get()?;
        Image::parse(
            &std::fs::read(&*path)
                .map_err(|error| failure!(FILE_NOT_FOUND, "cannot read {path}: {error}"))?,
        )
    })
}

pub(super) extern "C" fn hipModuleUnload(module: Handle) -> Status {
    call_that(Effect::Releases, "hipModuleUnload", |runtime| {
        runtime.forbid_in_strict_capture("hipModuleUnload")?;
        let module = runtime.modules.remove(module)?;
        runtime.unload(&module);
        Ok(())
    })
}

/// The one handle that a module's kernel has.
pub(super) fn handle_of(
    runtime: &mut Runtime,
    module: Arc<Module>,
    function: Arc<Function>,
) -> Handle {
    let same = |entry: &(Arc<Module>, Arc<Function>)| {
        Arc::ptr_eq(&entry.0, &module) && Arc::ptr_eq(&entry.1, &function)
    };
    let known = runtime
        .functions
        .iter()
        .find(|(_, entry)| same(entry))
        .map(|(handle, _)| handle);
    known.unwrap_or_else(|| runtime.functions.insert((module, function)))
}

pub(super) extern "C" fn hipModuleGetFunction(
    result: Out<Handle>,
    module: Handle,
    name: Text,
) -> Status {
    call("hipModuleGetFunction", |runtime| {
        let module = runtime.modules.get(module)?.clone();
        let function = module.function(&name.get()?)?;
        result.set(handle_of(runtime, module, function))
    })
}

pub(super) extern "C" fn hipModuleGetFunctionCount(count: Out<c_uint>, module: Handle) -> Status {
    call("hipModuleGetFunctionCount", |runtime| {
        count.set(runtime.modules.get(module)?.function_count() as c_uint)
    })
}

pub(super) extern "C" fn hipModuleGetGlobal(
    address: Out<Address>,
    size: Out<u64>,
    module: Handle,
    name: Text,
) -> Status {
    call("hipModuleGetGlobal", |runtime| {
        let global = runtime.modules.get(module)?.global(&name.get()?)?;
        address.set_optional(global.0);
        size.set_optional(global.1);
        Ok(())
    })
}
