//! The engine's classes, and stand-ins for the parts of the game that the machine lacks.

mod classes;
mod signatures;
mod world;

use std::fmt;

use opsmith_torque::Target;

pub use self::signatures::builtins_of;
use crate::names::{Names, Symbol};
use crate::objects::{FIRST_DYNAMIC, Object, ObjectId, ROOT_GROUP};
use crate::value::Value;
use crate::{GameCall, Host, Machine, builtins};

/// The sets and then the groups that the engine makes, in the order of their ids.
const SETS: &str = "ActiveActionMapSet GhostAlwaysSet LightSet WayPointSet ClientTargetSet \
    ServerTargetSet FlareSet MissileSet CommandTargetSet ScopeSensorVisibleSet";
const GROUPS: &str = "ActionMapGroup ClientGroup GuiGroup GuiDataGroup TCPGroup \
    ClientConnectionGroup DataBlockGroup";

/// The `$TypeMasks::…ObjectType` globals, from bit 0 on; a dash is a bit that has none.
const TYPE_MASKS: &str = "Static Environment Terrain Interior Water Trigger Marker - ForceField - \
    GameBase ShapeBase Camera StaticShape Player Item Vehicle VehicleBlocker Projectile Explosion \
    Corpse Turret Debris PhysicalZone StaticTS GuiControl StaticRendered DamagableItem Sensor \
    Station Generator";

/// Something of the game's that a script used, and that the machine only pretended to have.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StandIn {
    /// A class, whose objects hold fields and take the methods that scripts define.
    Class(String),
    /// A function, or a method as `Class::name`. It did nothing and gave empty text.
    Function(String),
}

impl StandIn {
    /// The name of the class or the function.
    pub fn name(&self) -> &str {
        let (Self::Class(name) | Self::Function(name)) = self;
        name
    }
}

impl fmt::Display for StandIn {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Class(name) => write!(out, "class {name}"),
            Self::Function(name) => write!(out, "{name}()"),
        }
    }
}

/// The names and objects that the engine itself looks at.
#[derive(Clone, Debug)]
pub struct Known {
    pub class: Symbol,
    pub super_class: Symbol,
    pub class_name: Symbol,
    pub datablock: Symbol,
    pub instant_group: Symbol,
    pub on_add: Symbol,
    pub on_remove: Symbol,
    pub datablock_group: ObjectId,
}

impl Known {
    pub fn new(names: &mut Names) -> Self {
        let built_in = SETS.split(' ').chain(GROUPS.split(' ')).count() as u32;
        Self {
            class: names.intern(b"class"),
            super_class: names.intern(b"superClass"),
            class_name: names.intern(b"className"),
            datablock: names.intern(b"dataBlock"),
            instant_group: names.intern(b"$instantGroup"),
            on_add: names.intern(b"onAdd"),
            on_remove: names.intern(b"onRemove"),
            datablock_group: FIRST_DYNAMIC + built_in - 1,
        }
    }
}

/// Gives a new machine the console's classes, the engine's groups and its constants.
pub fn install(machine: &mut Machine) {
    classes::install(machine);
    builtins::define(machine, world::BUILTINS);
    let mut create = |id: Option<ObjectId>, class: &str, name: &str| {
        let class =
            machine.class_named(class.as_bytes(), false).expect("the console has the class");
        let new_id = id.unwrap_or(machine.objects.next_id());
        machine.objects.register(new_id, Object::new(class, machine.names.intern(name.as_bytes())));
        if id.is_none() {
            machine.objects.add(ROOT_GROUP, new_id);
        }
    };
    create(Some(ROOT_GROUP), "SimGroup", "RootGroup");
    SETS.split(' ').for_each(|name| create(None, "SimSet", name));
    GROUPS.split(' ').for_each(|name| create(None, "SimGroup", name));
    for (bit, name) in TYPE_MASKS.split(' ').enumerate().filter(|(_, name)| *name != "-") {
        let name = machine.names.intern(format!("$TypeMasks::{name}ObjectType").as_bytes());
        *machine.global_mut(name) = Value::of_integer(1 << bit);
    }
}

impl Machine {
    /// Offers a call to the host, and then stands in for it if the game would have answered it.
    /// A method's arguments start with its object.
    pub(crate) fn call_game(
        &mut self,
        host: &mut dyn Host,
        (namespace, name): (Symbol, Symbol),
        object: Option<ObjectId>,
        arguments: &[Value],
    ) -> Option<Value> {
        let class = object.and_then(|id| Some((id, self.objects.get(id)?.class)));
        let own = &arguments[usize::from(class.is_some()).min(arguments.len())..];
        let call = GameCall {
            name: self.names.text(name),
            object: class.map(|(id, class)| (id, self.names.text(class.name))),
            arguments: &own.iter().map(Value::to_bstring).collect::<Vec<_>>(),
            time: self.events.now,
        };
        self.budget.charge_bytes(own.iter().map(Value::long_length).sum());
        if let Some(result) = host.call(&call) {
            return Some(result[..].into());
        }
        let is_of_game = match class {
            Some((_, class)) => class.is_stand_in,
            None if namespace == Symbol::NONE => {
                builtins_of(Target::DEFAULT).function(call.name).is_some()
            }
            None => classes::is_of_game(self.names.text(namespace)),
        };
        if !is_of_game && !self.options.stand_in_for_all {
            return None;
        }
        let name = self.qualified_name(class.map_or(namespace, |(_, class)| class.name), name);
        if self.options.trace {
            self.trace_call(host, "stand in for", &name, arguments);
        }
        self.record(StandIn::Function(name));
        Some(Value::EMPTY)
    }

    fn record(&mut self, stand_in: StandIn) {
        *self.stand_ins.entry(stand_in).or_default() += 1;
    }
}
