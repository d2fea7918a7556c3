//! Output on systems other than Linux. Kira's own backend gives up, or panics, when no device is left.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, Stream};
use kira::backend::Renderer;

/// The default device, which plays until this is dropped or it is lost.
pub(crate) struct Output {
    _stream: Stream,
    is_lost: Arc<AtomicBool>,
}

impl Output {
    pub(crate) fn open(mut renderer: Renderer) -> Result<Self, Box<dyn Error>> {
        let device = cpal::default_host().default_output_device().ok_or("the system has no sound device")?;
        let config = device.default_output_config()?.config();
        renderer.on_change_sample_rate(config.sample_rate);
        let channels = config.channels.max(1);
        let fill = move |samples: &mut [f32], _: &_| {
            renderer.on_start_processing();
            renderer.process(samples, channels);
        };
        let is_lost = Arc::new(AtomicBool::new(false));
        let loss = is_lost.clone();
        // On Windows, choosing another default device is one of the errors that end a stream.
        let note = move |error: cpal::Error| {
            if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
                loss.store(true, Ordering::Relaxed);
            }
        };
        let stream = device.build_output_stream(config, fill, note, None)?;
        stream.play()?;
        Ok(Self { _stream: stream, is_lost })
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }
}
