//! A validating renderer with a window on an X server of its own. Its picture is one colour.

use std::io::{BufRead, BufReader};
use std::num::NonZeroU32;
use std::process::{Child, Command, Stdio};
use std::ptr::NonNull;
use std::sync::Arc;
use std::time::{Duration, Instant};

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle, XcbDisplayHandle, XcbWindowHandle,
};
use storm_dat::{DatKind, DatWriter, Dats, Region};
use storm_jobs::Pool;
use storm_visibility::{Camera, Culling, DrawLists, Flood};
use storm_world::{Land, World};
use ultraviolet::Vec3;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat, WindowClass};
use x11rb::xcb_ffi::XCBConnection;

use super::driver;
use crate::error::Result;
use crate::{Delivery, Options, Overlay, PresentMode, Renderer};

pub(super) const SIZE: [u32; 2] = [64, 48];
pub(super) const BACKGROUND: [u8; 3] = [51, 102, 153];

struct Window(XCBConnection, u32);

impl HasDisplayHandle for Window {
    fn display_handle(&self) -> std::result::Result<DisplayHandle<'_>, HandleError> {
        let handle = XcbDisplayHandle::new(NonNull::new(self.0.get_raw_xcb_connection()), 0);
        // SAFETY: the connection lives as long as `self`.
        Ok(unsafe { DisplayHandle::borrow_raw(handle.into()) })
    }
}

impl HasWindowHandle for Window {
    fn window_handle(&self) -> std::result::Result<WindowHandle<'_>, HandleError> {
        // SAFETY: so does the window.
        Ok(unsafe { WindowHandle::borrow_raw(XcbWindowHandle::new(NonZeroU32::new(self.1).unwrap()).into()) })
    }
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub(super) struct Desk {
    renderer: Option<Renderer>,
    pub(super) overlay: Overlay,
    lists: DrawLists,
    pool: Pool,
    window: Arc<Window>,
    _server: Server,
}

fn empty_lists(pool: &Pool) -> DrawLists {
    let (folder, mut portal) = (tempfile::tempdir().unwrap(), DatWriter::new(DatKind::Portal));
    portal.insert(&Region { id: Region::ID, ..Default::default() });
    portal.write(folder.path().join(DatKind::Portal.file_name())).unwrap();
    DatWriter::new(DatKind::Cell).write(folder.path().join(DatKind::Cell.file_name())).unwrap();
    let land = Land::open(Arc::new(Dats::open(folder.path()).unwrap())).unwrap();
    let (world, mut lists) = (World::new(Arc::new(land), Default::default(), pool).unwrap(), DrawLists::default());
    let camera = Camera::new(Default::default(), Vec3::unit_y(), 1.0, SIZE);
    Flood::default().run(&world, &camera, Default::default(), Culling::default(), &mut lists);
    lists.atmosphere.fog_colour = Vec3::from(BACKGROUND.map(f32::from)) / 255.0;
    lists
}

impl Desk {
    /// With a frame already shown in each place in flight.
    pub(super) fn new() -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "64x48x24"]);
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Server(server.expect("Xvfb is installed; see tools/test"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let (connection, _) =
            XCBConnection::connect(Some(&std::ffi::CString::new(format!(":{number}")).unwrap())).unwrap();
        let (id, root) = (connection.generate_id().unwrap(), connection.setup().roots[0].root);
        let ([width, height], class) = (SIZE.map(|side| side as u16), WindowClass::INPUT_OUTPUT);
        connection.create_window(0, id, root, 0, 0, width, height, 0, class, 0, &Default::default()).unwrap();
        connection.map_window(id).unwrap().check().unwrap();

        let (pool, window, mut overlay) = (Pool::new(1), Arc::new(Window(connection, id)), Overlay::default());
        overlay.pixels_per_point = 1.0;
        let mut desk = Self { renderer: None, overlay, lists: empty_lists(&pool), pool, window, _server: server };
        desk.open();
        desk
    }

    pub(super) fn open(&mut self) {
        // Never unloaded, since a renderer that was given up lives on.
        let entry = driver::entry(&std::mem::ManuallyDrop::new(crate::loader::load().unwrap()));
        let options = Options { validate: true, ..Default::default() };
        self.renderer = Some(Renderer::new(entry, Some(self.window.clone()), &options, &self.pool).unwrap());
        self.show(2);
    }

    /// Drops the renderer, and fails if the validation layer has had anything to say, even about that.
    pub(super) fn close(&mut self) {
        let renderer = self.renderer.take().unwrap();
        let instance = renderer.gpu.instance.clone();
        drop(renderer);
        assert_eq!(instance.validation_messages(), 0);
    }

    /// Says whether the window had an image.
    pub(super) fn frame(&mut self) -> Result<bool> {
        let (renderer, mode) = (self.renderer.as_mut().unwrap(), PresentMode::default());
        renderer.begin()?;
        let has_image = renderer.wait_for_window(SIZE, mode)?;
        renderer.upload(&[])?;
        renderer.record(&self.lists, &self.pool)?;
        renderer.deliver(Delivery::Window { size: SIZE, mode, overlay: &mut self.overlay })?;
        Ok(has_image)
    }

    pub(super) fn show(&mut self, frames: u32) {
        (0..frames).for_each(|_| assert!(self.frame().unwrap()));
    }

    /// Waits for the screen to have these colours at these pixels.
    #[track_caller]
    pub(super) fn expect<const N: usize>(&self, expected: [([u32; 2], [u8; 3]); N]) {
        let (Window(connection, id), [width, height]) = (&*self.window, SIZE.map(|side| side as u16));
        let start = Instant::now();
        loop {
            let screen = connection.get_image(ImageFormat::Z_PIXMAP, *id, 0, 0, width, height, u32::MAX);
            let screen = screen.unwrap().reply().unwrap().data;
            let found = expected.map(|([x, y], _)| {
                let [blue, green, red, _] = screen.as_chunks().0[(y * SIZE[0] + x) as usize];
                ([x, y], [red, green, blue])
            });
            if found == expected {
                return;
            }
            assert!(start.elapsed() < Duration::from_secs(10), "{found:?}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
