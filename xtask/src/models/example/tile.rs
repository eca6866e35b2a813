//! The example's textures, drawn in colours of the palette.

/// The pixels along each side of a tile.
pub const SIDE: usize = 32;

/// The lightest shade of each ramp that is used. The next fifteen colours are darker.
const GREY: u8 = 80;
const SLATE: u8 = 112;
const FIRE: u8 = 192;

/// Each player's colour, in the game's order. The two colours before it are lighter, and the four
/// after it darker.
pub const TEAM_COLORS: [u8; 10] = [103, 201, 82, 164, 106, 150, 195, 91, 131, 178];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Armor,
    Plate,
    Steel,
    Dark,
    Vent,
    Hazard,
    Glow,
    Team,
}

impl Tile {
    pub const ALL: [Self; 8] = [
        Self::Armor,
        Self::Plate,
        Self::Steel,
        Self::Dark,
        Self::Vent,
        Self::Hazard,
        Self::Glow,
        Self::Team,
    ];

    pub fn name(self) -> String {
        format!("warden_{self:?}").to_lowercase()
    }

    /// The colours, row by row. Only `Team` uses the team's.
    pub fn pixels(self, team: u8) -> impl Iterator<Item = u8> {
        (0..SIDE * SIDE).map(move |index| self.pixel(index % SIDE, index / SIDE, team))
    }

    fn pixel(self, column: usize, row: usize, team: u8) -> u8 {
        let inset = |place: usize| place.min(SIDE - 1 - place);
        let (across, down) = (inset(column), inset(row));
        let edge = across.min(down);
        let panel = |shade: u8| match edge {
            0 => shade + 4,
            1 => shade - 1,
            _ => shade,
        };
        let is_rivet = (4..6).contains(&across) && (4..6).contains(&down);
        match self {
            Self::Armor if is_rivet => GREY + 7,
            Self::Armor => panel(GREY + 2 + u8::from(row >= 22)),
            Self::Plate => panel(GREY + 4),
            Self::Steel => panel(SLATE + 4 + u8::from(row / 4 % 4 == 3)),
            Self::Dark => GREY + 11 + u8::from(edge == 0),
            Self::Vent if edge >= 4 => GREY + [14, 14, 9, 7][row % 4],
            Self::Vent => panel(GREY + 9),
            Self::Hazard if (column + row) % 16 < 8 => FIRE + 3,
            Self::Hazard => GREY + 13,
            Self::Glow => FIRE + 5 - (edge / 2).min(5) as u8,
            Self::Team if (13..16).contains(&down) && edge > 1 => team - 2,
            Self::Team => panel(team),
        }
    }
}
