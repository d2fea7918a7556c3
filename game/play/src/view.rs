//! What a server takes the player to see, by ACE's rule. It forgets all else.

use storm_geometry::CellId;
use storm_physics::Space;

/// From a room: that room and those that it lists. From outdoors or a building: also the next ring of landblocks, less
/// the rooms that are part of no building. A room that is not known counts as part of one, which keeps more.
pub(crate) fn is_in_view(space: &Space, from: CellId, cell: CellId) -> bool {
    let view_from = |cell: CellId| space.view_from(cell).unwrap_or((true, &[]));
    let ((sees_outside, listed), rings) = (view_from(from), cell.landblock().rings_from(from.landblock()));
    cell == from || (rings == 0 && listed.contains(&cell.number())) || (sees_outside && rings <= 1 && view_from(cell).0)
}
