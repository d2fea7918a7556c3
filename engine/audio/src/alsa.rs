//! Output on Linux. ALSA's library is loaded at run time, so neither building nor starting needs it. Its default
//! device leads to PipeWire or PulseAudio where one of them runs.

use std::error::Error;
use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;
use std::{ptr, thread};

use kira::backend::Renderer;
use libloading::Library;

use crate::device::RATE;

const STREAM_PLAYBACK: c_int = 0;
const FORMAT_S16_LE: c_int = 2;
const ACCESS_RW_INTERLEAVED: c_int = 3;
const LATENCY_MICROSECONDS: c_uint = 60_000;
/// Samples for each ear in one write: 10 ms.
const BLOCK: usize = 480;
/// Taken after every write, so that a device which never blocks, such as `null`, cannot eat a core.
const REST: Duration = Duration::from_millis(2);

type Handle = *mut c_void;
/// The last argument is a `va_list`, which is passed as a pointer.
type ErrorHandler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);
type SetErrorHandler = unsafe extern "C" fn(ErrorHandler) -> Option<ErrorHandler>;
type Open = unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int;
type SetParams = unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
type Write = unsafe extern "C" fn(Handle, *const c_void, c_ulong) -> c_long;
type Recover = unsafe extern "C" fn(Handle, c_int, c_int) -> c_int;
type Close = unsafe extern "C" fn(Handle) -> c_int;
type Failure = Box<dyn Error + Send + Sync>;

/// A thread that feeds the default device until this is dropped, or the device is lost.
pub(crate) struct Output {
    _keep_playing: Sender<()>,
    feeder: JoinHandle<()>,
}

impl Output {
    pub(crate) fn open(renderer: Renderer) -> Result<Self, Box<dyn Error>> {
        let ((keep_playing, stop), (report, opened)) = (channel(), channel());
        let feeder = thread::Builder::new().name("sound device".into()).spawn(move || match Device::open(RATE) {
            Ok(device) => {
                let _ = report.send(Ok(()));
                device.feed(renderer, &stop);
            }
            Err(cause) => drop(report.send(Err(cause))),
        })?;
        opened.recv()?.map_err(|cause| cause as Box<dyn Error>)?;
        Ok(Self { _keep_playing: keep_playing, feeder })
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.feeder.is_finished()
    }
}

struct Device {
    handle: Handle,
    write: Write,
    recover: Recover,
    close: Close,
}

extern "C" fn say_nothing(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char, _: *mut c_void) {}

impl Device {
    fn open(rate: u32) -> Result<Self, Failure> {
        // SAFETY: ALSA's initialisers ask nothing of the caller. The library is never unloaded, because its plug-ins
        // may leave threads behind. Each symbol has the type that ALSA's headers give it, and `handle` is used only
        // once opened.
        unsafe {
            let library = std::mem::ManuallyDrop::new(Library::new("libasound.so.2")?);
            // For this thread only. Without it ALSA prints a page of complaints on a machine with no sound card.
            library.get::<SetErrorHandler>(b"snd_lib_error_set_local")?(say_nothing);
            let (open, set_params) = (library.get::<Open>(b"snd_pcm_open")?, library.get(b"snd_pcm_set_params")?);
            let (write, recover) = (*library.get(b"snd_pcm_writei")?, *library.get(b"snd_pcm_recover")?);
            let (set_params, close): (SetParams, Close) = (*set_params, *library.get(b"snd_pcm_close")?);

            let mut handle = ptr::null_mut();
            checked(open(&mut handle, c"default".as_ptr(), STREAM_PLAYBACK, 0))?;
            let device = Self { handle, write, recover, close };
            checked(set_params(handle, FORMAT_S16_LE, ACCESS_RW_INTERLEAVED, 2, rate, 1, LATENCY_MICROSECONDS))?;
            Ok(device)
        }
    }

    fn feed(&self, mut renderer: Renderer, stop: &Receiver<()>) {
        let mut block = [[0.0; 2]; BLOCK];
        while stop.recv_timeout(REST) == Err(RecvTimeoutError::Timeout) {
            renderer.on_start_processing();
            renderer.process(block.as_flattened_mut(), 2);
            if let Err(cause) = self.write(&block.map(|ears| ears.map(|sample| ((sample * 32767.0) as i16).to_le()))) {
                return tracing::info!("the sound device was lost: {cause}");
            }
        }
    }

    /// Blocks until the device has room. After an underrun or a suspension the samples are dropped.
    fn write(&self, samples: &[[i16; 2]]) -> Result<(), Failure> {
        // SAFETY: the handle is open and set to two interleaved 16-bit channels, which is what `samples` holds.
        let written = unsafe { (self.write)(self.handle, samples.as_ptr().cast(), samples.len() as c_ulong) };
        // SAFETY: the handle is open.
        checked(if written < 0 { unsafe { (self.recover)(self.handle, written as c_int, 1) } } else { 0 })
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.close)(self.handle) };
    }
}

/// ALSA returns an `errno`, negated.
fn checked(code: c_int) -> Result<(), Failure> {
    if code < 0 { Err(format!("ALSA: {}", std::io::Error::from_raw_os_error(-code)).into()) } else { Ok(()) }
}
