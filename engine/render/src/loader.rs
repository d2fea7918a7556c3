//! Finding Vulkan. Linux and Windows have its loader in one place; macOS has none of its own.

use std::env;
use std::ffi::CStr;
use std::path::{Path, PathBuf};

use crate::error::{RenderError, Result};

/// The loader, which has the validation layer, and then MoltenVK by itself.
const MACOS_LIBRARIES: [&str; 2] = ["libvulkan.1.dylib", "libMoltenVK.dylib"];
/// Wherever the system looks, and then where Homebrew, the Vulkan SDK and MacPorts install, which it does not.
const MACOS_FOLDERS: [&str; 4] = ["", "/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib"];

pub(crate) fn load() -> Result<ash::Entry> {
    if cfg!(target_os = "macos") {
        let program = env::current_exe().unwrap_or_default();
        let sdk = env::var_os("VULKAN_SDK").map(PathBuf::from);
        return first_with(ash::ext::metal_surface::NAME, &macos_paths(&program, sdk.as_deref()))
            .ok_or_else(|| RenderError::NoDriver("MoltenVK is not installed".into()));
    }
    // SAFETY: an instance keeps its entry, which is dropped after all that is made from it.
    unsafe { ash::Entry::load() }.map_err(|error| RenderError::NoDriver(error.to_string()))
}

/// What was shipped with the `program`, beside it or in its bundle, comes first.
fn macos_paths(program: &Path, sdk: Option<&Path>) -> Vec<PathBuf> {
    let shipped = program.parent().into_iter().flat_map(|folder| [folder.into(), folder.join("../Frameworks")]);
    let folders = shipped.chain(sdk.map(|sdk| sdk.join("lib"))).chain(MACOS_FOLDERS.map(PathBuf::from));
    folders.flat_map(|folder| MACOS_LIBRARIES.map(|name| folder.join(name))).collect()
}

/// A loader that has no driver offers no `extension` of a driver's, and is passed over.
fn first_with(extension: &CStr, paths: &[PathBuf]) -> Option<ash::Entry> {
    paths.iter().find_map(|path| {
        // SAFETY: as in `load`, and a plain query.
        let (offered, entry) = unsafe {
            let entry = ash::Entry::load_from(path).ok()?;
            (entry.enumerate_instance_extension_properties(None).ok()?, entry)
        };
        offers(&offered, extension).then_some(entry)
    })
}

pub(crate) fn offers(offered: &[ash::vk::ExtensionProperties], name: &CStr) -> bool {
    offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn what_is_missing_is_no_loader_or_lacks_the_driver_is_passed_over() {
        let mut paths = macos_paths("/Games/Portalstorm.app/Contents/MacOS/portalstorm".as_ref(), None);
        assert_eq!(paths[3], Path::new("/Games/Portalstorm.app/Contents/MacOS/../Frameworks/libMoltenVK.dylib"));
        assert!(
            paths.contains(&"libvulkan.1.dylib".into())
                && paths.contains(&"/opt/homebrew/lib/libMoltenVK.dylib".into())
        );
        paths.extend(["libc.so.6", "libvulkan.so.1"].map(PathBuf::from));
        assert!(first_with(ash::khr::surface::NAME, &paths).is_some());
        assert!(first_with(ash::ext::metal_surface::NAME, &paths).is_none());
    }
}
