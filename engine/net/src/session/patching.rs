//! Comparing the dats with the server's, and taking its changes.

use std::time::Duration;

use storm_dat::limits::OVERLAY_BYTES;
use storm_dat::{Error, Overlay};
use storm_geometry::CellId;

use super::Session;
use super::cells::Cells;
use super::download::Download;
use crate::limits::{DATA_QUESTION, UNREAD_EVENTS};
use crate::{
    ClientMessage, DataVersion, Ending, Event, OverlayMark, PatchMessage, PatchProgress, Phase, Revision, Rules,
};

/// How far the comparison has got. No character is offered until it is over.
#[derive(Default)]
enum Check {
    #[default]
    Unasked,
    /// The characters came at this time, and still no question.
    Overdue(Duration),
    Answered,
    Downloading(Download),
    Over,
}

/// A teleport that waits for its destination's records.
struct Hold {
    /// From its `Placed` on.
    events: Vec<Event>,
    progress: PatchProgress,
}

#[derive(Default)]
pub(super) struct Patching {
    overlay: Option<Overlay>,
    check: Check,
    has_characters: bool,
    cells: Cells,
    hold: Option<Hold>,
}

impl From<Error> for Ending {
    fn from(error: Error) -> Self {
        Self::Patch(error.to_string())
    }
}

impl Patching {
    /// Notes that the characters have come, and says whether they must wait.
    fn holds_characters(&mut self, now: Duration) -> bool {
        self.has_characters = true;
        if matches!(self.check, Check::Unasked) {
            self.check = Check::Overdue(now + DATA_QUESTION);
        }
        !matches!(self.check, Check::Over)
    }

    pub(super) fn is_downloading(&self) -> bool {
        matches!(self.check, Check::Downloading(_))
    }

    pub(super) fn follow(&mut self, player: CellId) {
        self.overlay.iter().for_each(|overlay| self.cells.follow(player, overlay));
    }

    /// A server that refuses the versions which it gave itself has gone back on them, or no longer patches.
    pub(super) fn explain(&mut self, ending: Ending) -> Ending {
        match (ending, &self.check, &mut self.overlay) {
            (Ending::Booted(why), Check::Answered, Some(overlay)) if !overlay.patches().is_empty() => {
                overlay.remove();
                Ending::PatchOutdated(why)
            }
            (ending, ..) => ending,
        }
    }
}

impl Session {
    pub(super) fn must_check_first(&mut self, now: Duration) -> bool {
        self.login.dats.is_some() && self.patching.holds_characters(now)
    }

    pub(super) fn tell_versions(&mut self, with_highres: bool) -> Result<(), Ending> {
        if self.patching.overlay.is_none() && self.login.dats.is_some() {
            self.patching.overlay = self.login.overlay.clone().map(Overlay::open).transpose()?;
        }
        let patches = self.patching.overlay.as_ref().map(Overlay::patches).unwrap_or_default();
        let versions = self.login.dats.as_ref().map(|dats| DataVersion::of(&dats.patched(&patches), with_highres));
        self.send(ClientMessage::DataVersions(versions.unwrap_or_default()));
        self.patching.check = Check::Answered;
        Ok(())
    }

    /// The server finds nothing to change. It says the same in answer to the end of a patch.
    pub(super) fn hear_acceptance(&mut self) {
        if !matches!(self.patching.check, Check::Over | Check::Downloading(_)) {
            self.send(ClientMessage::DataDone);
            self.end_check();
        }
    }

    fn end_check(&mut self) {
        self.patching.check = Check::Over;
        let patches = self.patching.overlay.as_ref().map(Overlay::patches).filter(|it| !it.is_empty());
        if let (Some(patches), Some(dats)) = (patches, &self.login.dats) {
            self.login.rules = Rules::from_dats(&dats.patched(&patches));
            self.events.extend(self.login.overlay.as_deref().map(OverlayMark::of).map(Event::Overlay));
            self.events.push_back(Event::Patched(patches));
        }
        if self.patching.has_characters && self.phase == Phase::Connecting {
            self.offer_characters();
        }
    }

    pub(super) fn hear_patch(&mut self, message: PatchMessage) -> Result<(), Ending> {
        let Patching { overlay, check, cells, .. } = &mut self.patching;
        match (message, check, overlay) {
            (PatchMessage::Offer { bytes, revisions }, ..) => self.begin_download(bytes, revisions)?,
            (PatchMessage::Record(record), Check::Downloading(download), Some(overlay)) => {
                if download.take(record, overlay)? {
                    let progress = download.progress();
                    self.advance_download(progress);
                }
            }
            (PatchMessage::Record(record), _, Some(overlay)) => cells.take(record, overlay)?,
            (PatchMessage::Withheld(id), Check::Downloading(_), _) => {
                return Err(Ending::Patch(format!("it withholds record 0x{id:08X}")));
            }
            (PatchMessage::Withheld(id), ..) => cells.give_up(id),
            (PatchMessage::Record(_), _, None) => {}
        }
        Ok(())
    }

    fn begin_download(&mut self, bytes: u32, revisions: Vec<Revision>) -> Result<(), Ending> {
        let Some(overlay) = &mut self.patching.overlay else {
            return Err(Ending::Patch("they need the game's own files to lie over".into()));
        };
        if u64::from(bytes) > OVERLAY_BYTES {
            return Err(Ending::Patch(format!("their {bytes} bytes are over the limit of {OVERLAY_BYTES}")));
        }
        let download = Download::begin(revisions, overlay)?;
        let progress = download.progress();
        self.patching.check = Check::Downloading(download);
        self.advance_download(progress);
        Ok(())
    }

    fn advance_download(&mut self, progress: PatchProgress) {
        self.waiting_since = None;
        self.events.extend((progress.total > 0).then_some(Event::Patching(progress)));
        if progress.done == progress.total {
            self.send(ClientMessage::DataDone);
            self.end_check();
        }
    }

    /// Passes on an event of the world, unless it must wait for the records of the player's destination.
    pub(super) fn announce(&mut self, event: Event) {
        if let Event::Placed { location, teleported } = &event {
            self.patching.follow(location.position.cell);
            let progress = PatchProgress { done: 0, total: self.patching.cells.missing_near() };
            if self.patching.hold.is_none() && *teleported && progress.total > 0 {
                self.patching.hold = Some(Hold { events: Vec::new(), progress });
                self.events.push_back(Event::Patching(progress));
            }
            self.show_cells();
        }
        match &mut self.patching.hold {
            Some(hold) => hold.events.push(event),
            None => self.events.push_back(event),
        }
    }

    fn show_cells(&mut self) {
        let Patching { overlay: Some(overlay), cells, .. } = &mut self.patching else { return };
        self.events.extend(cells.take_news().then(|| Event::Patched(overlay.patches())));
    }

    /// The player is no longer in the world. What was held is passed on, because the game must count every placement.
    pub(super) fn stop_asking(&mut self) {
        self.patching.cells.leave();
        self.events.extend(self.patching.hold.take().into_iter().flat_map(|hold| hold.events));
    }

    pub(super) fn tick_patching(&mut self, now: Duration) {
        if matches!(self.patching.check, Check::Overdue(due) if now > due) {
            self.end_check();
        }
        while let Some(id) = self.patching.overlay.as_ref().and_then(|it| self.patching.cells.next_request(now, it)) {
            self.send(ClientMessage::AskForCell(id));
        }
        let Patching { hold, cells, .. } = &mut self.patching;
        if let Some(Hold { events, progress }) = hold {
            let missing = if events.len() > UNREAD_EVENTS { 0 } else { cells.missing_near() };
            let total = progress.total.max(missing);
            let latest = PatchProgress { done: total - missing, total };
            self.events.extend((std::mem::replace(progress, latest) != latest).then_some(Event::Patching(latest)));
        }
        self.show_cells();
        let over = self.patching.hold.take_if(|hold| hold.progress.done == hold.progress.total);
        self.events.extend(over.into_iter().flat_map(|hold| hold.events));
    }
}
