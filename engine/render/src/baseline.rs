//! The usual way of drawing, which the benches compare ours with. No frame of the game comes here.

use storm_jobs::Pool;
use storm_visibility::{Draw, DrawLists};

use crate::Renderer;
use crate::error::Result;
use crate::passes::Encoder;

impl Renderer {
    /// As [`Self::record`], with a command for each draw.
    #[doc(hidden)]
    pub fn record_directly(&mut self, lists: &DrawLists, pool: &Pool) -> Result<u32> {
        self.record_with(lists, draw_directly, pool)
    }
}

fn draw_directly(encoder: &mut Encoder<'_>, draws: &[Draw]) {
    encoder.draw_commands += draws.len() as u32;
    for &Draw { index_count, instance_count, first_index, first_vertex, first_instance } in draws {
        let (to, offset) = (encoder.to, first_vertex as i32);
        // SAFETY: see `Recording`; the draws name spans that have been uploaded and are still taken.
        unsafe {
            to.device.cmd_draw_indexed(to.buffer, index_count, instance_count, first_index, offset, first_instance)
        }
    }
}
