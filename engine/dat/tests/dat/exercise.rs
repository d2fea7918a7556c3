//! What must hold for any bytes. The seeded mutations and the fuzz targets both come in here.

use std::path::Path;
use storm_dat::{AnyRecord, Dat, Kind, Palette, limits};
use storm_testkit::heap::capped;

/// Says whether the record decodes.
pub(crate) fn record(kind: Kind, id: u32, bytes: &[u8]) -> bool {
    let Ok(record) = capped(2000 + 32 * bytes.len(), || AnyRecord::decode(kind, id, bytes)) else { return false };
    assert!(AnyRecord::decode(kind, id, &record.encode()).is_ok(), "{kind:?} {id:08X}");
    if let AnyRecord::RenderSurface(image) = record
        && let Ok(pixels) = image.to_rgba(Some(&Palette { id: 0, colors: vec![0; 2048] }), true)
    {
        assert_eq!(pixels.rgba.len() as u32, pixels.width * pixels.height * 4);
    }
    true
}

/// How many of the records that the file lists can be looked up and read.
pub(crate) fn container(path: &Path) -> usize {
    let Ok(dat) = capped(4096, || Dat::open(path)) else { return 0 };
    let length = path.metadata().unwrap().len() as usize;
    let is_read = |entry: &storm_dat::Entry| {
        // zlib can inflate a thousandfold, and a growing buffer is copied.
        let cap =
            (1 << 17) + if entry.is_compressed() { (4200 * length).min(4 * limits::RECORD_BYTES) } else { length };
        capped(cap, || dat.read(entry).is_ok() && matches!(dat.bytes(entry.id), Ok(Some(_))))
    };
    dat.entries(0..=u32::MAX).flatten().filter(is_read).count()
}
