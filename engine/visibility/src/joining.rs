//! Joins each view's instances into few draws, and those into few commands.

use std::ops::Range;

use storm_assets::{Page, Run, SHEAF};

use crate::gathering::{Gathering, Piece};
use crate::{Command, Culling, Draw, DrawLists, FIRST_LISTED_INSTANCE};

/// With fewer instances, the last draw of a sheaf would be the only one, and its padding most of the list.
const FEWEST_FOR_SHEAF: u32 = 8;
/// Numbers are listed so many at a time, in one store. What goes too far is overwritten, or falls into room left for it.
const STRIDE: u32 = 8;
/// The lists start with room for a forest. Only what is used is touched.
const ROOM: usize = 1 << 16;

/// Instances of one sort that are drawn together.
#[derive(Clone, Copy)]
struct Group {
    sort: u32,
    count: u32,
    /// Its first instance; once it has a place in the list, where its next goes.
    next: u32,
    is_listed: bool,
}

/// Scratch space.
pub(crate) struct Joiner {
    groups: Vec<Group>,
    /// For each piece.
    group_of: Vec<u32>,
    /// For each sort, one more than the number of its last group.
    latest: Vec<u32>,
    /// Each group's rank in the high half, and its number in the low.
    order: Vec<u64>,
    /// The pages of a view, in the order in which they came.
    pages: Vec<u8>,
}

struct Output<'a> {
    draws: &'a mut Vec<Draw>,
    listed: &'a mut Vec<u32>,
    commands: &'a mut Vec<Command>,
    is_behind_doorway: bool,
    culling: Culling,
}

impl Default for Joiner {
    fn default() -> Self {
        let [group_of, latest] = [(); 2].map(|()| Vec::with_capacity(ROOM));
        let (groups, order, pages) =
            (Vec::with_capacity(ROOM), Vec::with_capacity(ROOM), Vec::with_capacity(Page::COUNT));
        Self { groups, group_of, latest, order, pages }
    }
}

impl Joiner {
    /// A solid piece may join any group of its sort. A blended one may pass only what adds light, and only if it does
    /// so itself.
    fn group(&mut self, gathering: &Gathering, is_blended: bool, joins: bool) {
        self.groups.clear();
        self.group_of.clear();
        self.latest.clear();
        self.latest.resize(gathering.sorts.len(), 0);
        // One more than the number of the first group that may be joined.
        let mut first_open = 1;
        self.group_of.extend(gathering.pieces.iter().map(|&Piece { sort, first, count }| {
            let keeps_order = is_blended && !gathering.sorts[sort as usize].run.only_adds();
            let (latest, all) = (&mut self.latest[sort as usize], self.groups.len() as u32);
            if joins && *latest >= if keeps_order { all.max(1) } else { first_open } {
                let group = &mut self.groups[*latest as usize - 1];
                group.is_listed |= group.next + group.count != first;
                group.count += count;
            } else {
                self.groups.push(Group { sort, count, next: first, is_listed: false });
                *latest = all + 1;
                first_open = if keeps_order { all + 1 } else { first_open };
            }
            *latest - 1
        }));
    }

    /// Solids go by pipeline and page. Page numbers are addresses, so pages rank by which came first.
    fn rank(&mut self, gathering: &Gathering, is_blended: bool) {
        self.order.clear();
        self.pages.clear();
        self.order.extend((0..).zip(&self.groups).map(|(number, group)| {
            let sort = &gathering.sorts[group.sort as usize];
            if is_blended {
                return number;
            }
            let page = self.pages.iter().position(|&page| page == sort.run.page()).unwrap_or(self.pages.len());
            self.pages.extend((page == self.pages.len()).then_some(sort.run.page()));
            (u64::from(sort.is_clear) << 16 | (sort.run.cover() as u64) << 8 | page as u64) << 32 | number
        }));
        self.order.sort_unstable();
    }

    fn join(&mut self, gathering: &Gathering, is_blended: bool, output: &mut Output<'_>) {
        if gathering.pieces.is_empty() {
            return;
        }
        self.group(gathering, is_blended, output.culling.instancing);
        self.rank(gathering, is_blended);
        for &key in &self.order {
            let group = &mut self.groups[key as u32 as usize];
            let sort = &gathering.sorts[group.sort as usize];
            output.draw(&if output.culling.trimming { sort.run } else { sort.run.untrimmed() }, sort.is_clear, group);
        }
        for (&Piece { first, count, .. }, &group) in gathering.pieces.iter().zip(&self.group_of) {
            let group = &mut self.groups[group as usize];
            if group.is_listed {
                for done in (0..count).step_by(STRIDE as usize) {
                    let places = &mut output.listed[(group.next + done) as usize..][..STRIDE as usize];
                    places.iter_mut().zip(0..STRIDE).for_each(|(place, offset)| *place = first + done + offset);
                }
                group.next += count;
            }
        }
    }
}

impl Output<'_> {
    /// Adds the draws of `group`, and gives it a place in the list if it needs one.
    fn draw(&mut self, run: &Run, is_clear: bool, group: &mut Group) {
        let (first_draw, count) = (self.draws.len() as u32, group.count);
        let sheaf = run.sheaf().filter(|_| self.culling.instancing && count >= FEWEST_FOR_SHEAF);
        if sheaf.is_some() || group.is_listed {
            let start = (self.listed.len() as u32).next_multiple_of(if sheaf.is_some() { SHEAF } else { 1 });
            self.listed.resize((start + count + STRIDE - 1) as usize, 0);
            (group.next, group.is_listed) = (start, true);
        }
        let first = group.next + if group.is_listed { FIRST_LISTED_INSTANCE } else { 0 };
        match sheaf {
            None => self.draws.push(Draw::new(run, first..first + count)),
            Some(first_index) => {
                let (first, whole) = (group.next / SHEAF, count / SHEAF);
                let of_sheaf = |(copies, sheaves): (u32, Range<u32>)| Draw {
                    first_index,
                    index_count: run.index_count * copies,
                    ..Draw::new(run, sheaves)
                };
                let parts = [(SHEAF, first..first + whole), (count % SHEAF, first + whole..first + whole + 1)];
                self.draws.extend(
                    parts.into_iter().filter(|(copies, sheaves)| *copies > 0 && !sheaves.is_empty()).map(of_sheaf),
                );
            }
        }
        let (cover, page, tests_entry) = (run.cover(), run.page(), self.is_behind_doorway && !is_clear);
        let draws = first_draw..self.draws.len() as u32;
        match self.commands.last_mut().filter(|it| (it.cover, it.page, it.tests_entry) == (cover, page, tests_entry)) {
            Some(last) => last.draws.end = draws.end,
            None => self.commands.push(Command { cover, page, tests_entry, draws }),
        }
    }
}

impl DrawLists {
    /// The last step: makes the draws and commands of all that the views have gathered.
    pub(crate) fn join(&mut self, culling: Culling) {
        let (views, draws, listed, joiner) = self.for_joining();
        draws.clear();
        listed.clear();
        draws.reserve(ROOM);
        listed.reserve(4 * ROOM);
        for view in views {
            view.commands.clear();
            let (draws, listed, commands) = (&mut *draws, &mut *listed, &mut view.commands);
            let mut output = Output { draws, listed, commands, is_behind_doorway: view.layer > 0, culling };
            joiner.join(&view.solid, false, &mut output);
            joiner.join(&view.blended.gathering, true, &mut output);
            view.fades.clear();
            joiner.join(&view.fading, false, &mut Output { commands: &mut view.fades, ..output });
        }
    }
}
