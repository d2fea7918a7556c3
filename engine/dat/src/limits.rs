//! What a file may ask of the reader. Past a limit, that one record or look-up fails with an error that names it.

/// Bytes in a record, after inflating. A 2048 × 2048 image of four bytes a pixel takes a quarter of this.
pub const RECORD_BYTES: usize = 64 << 20;
/// Bytes in a record other than an image or a sound. These decode to several times their stored size.
pub const STRUCTURED_RECORD_BYTES: usize = 8 << 20;
/// Levels in a directory. Four hold the 805,000 records of the game's cell file.
pub const DIRECTORY_DEPTH: usize = 16;
/// Levels in a BSP tree. The tree of a convex shape is as deep as the shape has faces.
pub const TREE_DEPTH: usize = 4096;
/// Levels in a sound table. The game's have two.
pub const SOUND_TABLE_DEPTH: usize = 8;
/// Parts of a Setup, and likewise its lights, spheres and cylinders. A human has 34 parts.
pub const MODEL_PARTS: usize = 1024;
/// Levels of detail of a model. The game's usually have two to five.
pub const DETAIL_LEVELS: usize = 64;
/// Objects of a Scene. The game's 179 scenes have 1,167 between them.
pub const SCENE_OBJECTS: usize = 1024;
/// Pixels along either side of an image.
pub const IMAGE_SIDE: u32 = 4096;
/// Bytes that one server may add, after inflating: more than the game's whole portal file. Past it, its overlay is removed.
pub const OVERLAY_BYTES: u64 = 1 << 30;
/// Records, the ids that iterations name, and iterations, all together, likewise.
pub const OVERLAY_IDS: usize = 1 << 21;
