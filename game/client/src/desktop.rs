//! Reaching the desktop. winit takes the first display that is named, has one try, and panics at a missing library.

use winit::event_loop::EventLoop;

/// Why there can be no window.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum NoDesktop {
    #[error("there is no display: {0}")]
    NoDisplay(String),
    #[cfg(target_os = "linux")]
    #[error("the window needs {0}, which is not installed; on Debian and Ubuntu it is in the package {1}")]
    NoLibrary(&'static str, &'static str),
}

pub(crate) fn event_loop() -> Result<EventLoop<()>, NoDesktop> {
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "linux")]
    linux::choose_for(&mut builder)?;
    builder.build().map_err(|why| NoDesktop::NoDisplay(why.to_string()))
}

#[cfg(target_os = "linux")]
mod linux {
    use std::env;
    use std::os::unix::net::UnixStream;
    use std::path::Path;

    use winit::event_loop::EventLoopBuilder;
    use winit::platform::wayland::EventLoopBuilderExtWayland;
    use winit::platform::x11::EventLoopBuilderExtX11;

    use super::NoDesktop;

    /// Each with its package.
    type Libraries = &'static [(&'static str, &'static str)];
    const WAYLAND: Libraries =
        &[("libwayland-client.so.0", "libwayland-client0"), ("libxkbcommon.so.0", "libxkbcommon0")];
    const X11: Libraries = &[
        ("libX11.so.6", "libx11-6"),
        ("libX11-xcb.so.1", "libx11-xcb1"),
        ("libXcursor.so.1", "libxcursor1"),
        ("libXi.so.6", "libxi6"),
        ("libxkbcommon.so.0", "libxkbcommon0"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ];

    /// The libraries of the first of the displays that are `there` to have them all.
    fn choose(there: [bool; 2], is_installed: impl Fn(&str) -> bool) -> Result<Libraries, NoDesktop> {
        let mut why = NoDesktop::NoDisplay("DISPLAY is not set, and no Wayland compositor answers".into());
        for (libraries, _) in [WAYLAND, X11].into_iter().zip(there).filter(|(_, is_there)| *is_there) {
            match libraries.iter().find(|(name, _)| !is_installed(name)) {
                Some((name, package)) => why = NoDesktop::NoLibrary(name, package),
                None => return Ok(libraries),
            }
        }
        Err(why)
    }

    pub(super) fn choose_for(builder: &mut EventLoopBuilder<()>) -> Result<(), NoDesktop> {
        let variable = |name: &str| env::var_os(name).filter(|value| !value.is_empty());
        let folder = variable("XDG_RUNTIME_DIR").unwrap_or_default();
        let answers =
            variable("WAYLAND_DISPLAY").is_some_and(|name| UnixStream::connect(Path::new(&folder).join(name)).is_ok());
        let there = [answers || variable("WAYLAND_SOCKET").is_some(), variable("DISPLAY").is_some()];
        // SAFETY: these are the libraries that winit is about to load, and none runs code of note when loaded or freed.
        let chosen = choose(there, |name| unsafe { libloading::Library::new(name) }.is_ok())?;
        _ = if chosen == WAYLAND { builder.with_wayland() } else { builder.with_x11() };
        Ok(())
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn a_display_that_cannot_be_used_gives_way_and_a_missing_library_is_named() {
            assert_eq!(choose([true, true], |_| true), Ok(WAYLAND));
            assert_eq!(choose([false, true], |_| true), Ok(X11));
            assert_eq!(choose([true, true], |name| !name.contains("wayland")), Ok(X11));
            let why = choose([false, true], |name| !name.contains("common-x11")).unwrap_err().to_string();
            assert!(why.contains("libxkbcommon-x11.so.0") && why.contains("libxkbcommon-x11-0"), "{why}");
            assert!(matches!(choose([false, false], |_| true), Err(NoDesktop::NoDisplay(_))));
        }
    }
}
