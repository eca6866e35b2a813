//! A game that runs its rules in TorqueScript: `cargo run -p opsmith-torque-vm --example embed_torque`.

use bstr::{BString, ByteSlice};
use opsmith_base::{Diagnostic, SourceFile};
use opsmith_torque_vm::{GameCall, Host, Machine, Stop, Stream, TICK_MILLISECONDS};

const RULES: &str = r#"
function Door::open(%this, %who)
{
   echo(%who, " opens ", %this.getName());
   setLight(%this.room, true);
   %this.schedule(100, close);
}
function Door::close(%this)
{
   echo("it closes, and ", setLight(%this.room, false), " lights are on");
}
function onPlayerArrives(%name) { FrontDoor.open(%name); }

new ScriptObject(FrontDoor) { class = Door; room = "hall"; };
"#;

/// The part of the world that is the game's, and not the scripts'.
#[derive(Default)]
struct House {
    lit_rooms: Vec<BString>,
}

impl Host for House {
    fn print(&mut self, _: Stream, line: &[u8]) {
        println!("{}", line.as_bstr());
    }

    fn warn(&mut self, warning: Diagnostic) {
        eprintln!("{}", warning.render("rules.cs", false));
    }

    fn call(&mut self, call: &GameCall) -> Option<BString> {
        let (true, [room, on]) = (call.name.eq_ignore_ascii_case(b"setLight"), call.arguments)
        else {
            return None;
        };
        self.lit_rooms.retain(|lit| lit != room);
        self.lit_rooms.extend((on == "1").then(|| room.clone()));
        println!("[{} ms] lit rooms: {:?}", call.time, self.lit_rooms);
        Some(self.lit_rooms.len().to_string().into())
    }
}

fn main() -> Result<(), Stop> {
    let (mut machine, mut house) = (Machine::default(), House::default());
    machine.run_source(&mut house, &SourceFile::new("rules.cs", RULES))?;
    machine.call(&mut house, "onPlayerArrives", &["Ada"])?;
    while machine.pending_events() > 0 {
        machine.advance(&mut house, TICK_MILLISECONDS)?;
    }
    Ok(())
}
