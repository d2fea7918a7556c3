//! What a test can put in the world, and make happen there.

use crate::bytes::words;
use crate::describe::{CLOSED, Thing, guest_list};
use crate::{Model, Server, Spot, statistics};

/// An object that is not a player.
#[derive(Clone, Debug)]
pub struct Prop {
    /// As shown.
    pub name: String,
    /// What using it does.
    pub kind: Kind,
    /// Its looks.
    pub model: Model,
    /// Where it is.
    pub site: Site,
}

/// How an object differs from its model.
#[derive(Clone, Debug, Default)]
pub struct Looks {
    /// What the palettes are laid over.
    pub base_palette: u32,
    /// Each with its first colour and its number of them, in eights.
    pub palettes: Vec<(u32, u8, u8)>,
    /// A part, its texture, and the one to show.
    pub textures: Vec<(u8, u32, u32)>,
    /// A part and its GfxObj.
    pub parts: Vec<(u8, u32)>,
}

/// What using something does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Nothing, for a player.
    Player,
    /// Opens or closes it.
    Door,
    /// Teleports the user there.
    Portal(Spot),
    /// Has the user greeted.
    Person,
    /// Nothing, for a thing that falls.
    Item,
}

/// Where an object is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Site {
    /// In the scene.
    At(Spot),
    /// In the right hand of the object with this guid.
    HeldBy(u32),
    /// Inside the object with this guid.
    In(u32),
}

/// Something that the server does to an object, and tells everyone of.
#[derive(Clone, Copy, Debug)]
pub enum Happening {
    /// It is moved, dropped, taken in hand or stowed.
    Goes(Site),
    /// A player is put there, overruling the client.
    Corrected(Spot),
    /// It is told to walk there.
    SentTo(Spot),
    /// It is told to face so many degrees clockwise from north.
    Faces(f32),
    /// It is told to stand.
    Stops,
    /// It is told to make the gesture with this command.
    Gestures(u16),
    /// It plays the PhysicsScript with this id.
    Plays(u32),
    /// It shows the effect with this key in its script table, at this intensity.
    Shows(u32, f32),
    /// It makes the sound with this key in its sound table, at this volume.
    Sounds(u32, f32),
    /// It is made afresh, with this SoundTable and this PhysicsScriptTable.
    Rebuilt([u32; 2]),
    /// It is described again, as to a player who returns.
    Described,
    /// The same, having become another model.
    Becomes(Model),
    /// It is made afresh, at this scale.
    Grows(f32),
    /// It gets this player-killer status.
    Kills(u32),
    /// It is made afresh, as a house that only the player with this guid may enter.
    OwnedBy(u32),
    /// This house lets in the player with this guid too.
    Invites(u32),
    /// A prop is deleted.
    Deleted,
    /// A position there and a deletion arrive that were overtaken long ago.
    Echoes(Spot),
    /// A player's run and jump skills get so many ranks.
    Trains(u16),
    /// A player carries so much.
    Carries(u32),
    /// A player has so much stamina left.
    Tires(u32),
}

/// What a player has said of its movement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report {
    /// The held keys changed there.
    Keys(Spot),
    /// They changed there while a jump from standing was being charged.
    LongJump(Spot),
    /// It stands there.
    Position(Spot),
    /// It jumped with this power, and this velocity in its own frame.
    Jump(f32, [f32; 3]),
}

impl Server {
    /// Creates an object for everyone, and gives its guid.
    pub fn add(&mut self, prop: Prop) -> u32 {
        self.last_guid += 1;
        let mut thing = Thing::new(self.last_guid, prop);
        thing.commands[0] = (thing.kind == Kind::Door).then_some((CLOSED, 1.0));
        self.broadcast(&thing.create());
        self.props.insert(thing.guid, thing);
        self.last_guid
    }

    /// Where the server takes a player or a prop to be.
    ///
    /// # Panics
    /// If it is not in the scene.
    pub fn spot(&mut self, guid: u32) -> Spot {
        self.thing(guid).and_then(|thing| thing.spot()).expect("it is in the scene")
    }

    /// Every player's reports since the last call, whether or not they were accepted.
    pub fn take_reports(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.reports)
    }

    /// Changes the looks of a player or a prop.
    ///
    /// # Panics
    /// If there is no such object.
    pub fn dress(&mut self, guid: u32, looks: Looks) {
        let message = self.thing(guid).expect("the object exists").dress(looks);
        self.broadcast(&message);
    }

    /// Makes something happen to a player or a prop.
    ///
    /// # Panics
    /// If there is no such object, or a player is to be deleted.
    pub fn stage(&mut self, guid: u32, happening: Happening) {
        let holder_instance = match happening {
            Happening::Goes(Site::HeldBy(holder)) => self.thing(holder).expect("the holder exists").counts.instance,
            _ => 0,
        };
        let thing = self.thing(guid).expect("the object exists");
        let messages = match happening {
            Happening::Goes(site) => vec![thing.go(site, holder_instance)],
            Happening::Corrected(spot) => {
                thing.counts.force += 1;
                vec![thing.go(Site::At(spot), 0)]
            }
            Happening::SentTo(spot) => vec![thing.go_to(None, spot, 0.0, false)],
            Happening::Faces(heading) => vec![thing.face_heading(heading)],
            Happening::Stops => vec![thing.motion(false)],
            Happening::Gestures(command) => vec![thing.gesture(command)],
            Happening::Plays(script) => vec![words(&[0xF754, guid, script])],
            Happening::Shows(key, intensity) => vec![words(&[0xF755, guid, key]).f32s(&[intensity])],
            Happening::Sounds(key, volume) => vec![words(&[0xF750, guid, key]).f32s(&[volume])],
            Happening::Rebuilt(tables) => {
                thing.tables = Some(tables);
                vec![thing.describe(0xF7DB)]
            }
            Happening::Grows(scale) => {
                thing.scale = scale;
                vec![thing.describe(0xF7DB)]
            }
            Happening::Kills(status) => {
                thing.behaviour = if status == 4 { 0x20 } else { 0 };
                vec![words(&[0x02CE]).raw(&[0]).u32s(&[guid, 134, status])]
            }
            Happening::OwnedBy(owner) => {
                thing.owner = Some(owner);
                vec![thing.describe(0xF7DB)]
            }
            Happening::Invites(guest) => {
                vec![words(&[0xF7B0, guest, 0, 0x0248]).raw(&[0]).u32s(&[guid]).raw(&guest_list(Some(guest)).0)]
            }
            Happening::Described => vec![thing.create()],
            Happening::Becomes(model) => {
                thing.model = model;
                vec![thing.create()]
            }
            Happening::Deleted => vec![self.props.remove(&guid).expect("only a prop can be deleted").delete()],
            Happening::Echoes(spot) => thing.echoes(spot).into(),
            Happening::Trains(ranks) => statistics::skills(ranks).into(),
            Happening::Carries(load) => vec![statistics::load(load)],
            Happening::Tires(stamina) => vec![statistics::stamina(stamina)],
        };
        if !matches!(happening, Happening::Trains(_) | Happening::Carries(_) | Happening::Tires(_)) {
            return messages.iter().for_each(|message| self.broadcast(message));
        }
        for client in self.clients.values_mut() {
            if client.player.as_ref().is_some_and(|player| player.thing.guid == guid) {
                messages.iter().for_each(|message| client.peer.send(message));
            }
        }
    }
}
