//! The methods of the game's objects that only read or write a field, and so need no game.

use super::TYPE_MASKS;
use crate::Machine;
use crate::builtins::{Builtin, Context, Reply, method, query};
use crate::objects::{Object, ObjectId};
use crate::value::Value;

pub static BUILTINS: &[Builtin] = &[
    query("SimObject::getType()", type_mask),
    method("GameBase::getDataBlock()", |context, id, _| {
        Reply::Integer(context.machine.datablock_of(id).unwrap_or(0) as i32)
    }),
    method("GameBase::setDataBlock(datablock)", |mut context, id, args| {
        let exists = context.machine.objects.find(&args[0], &context.machine.names).is_some();
        if exists {
            set_field(&mut context, id, "dataBlock", args[0].clone());
        }
        exists.into()
    }),
    query("SceneObject::getPosition()", position),
    query("SceneObject::getWorldBoxCenter()", position),
    query("SceneObject::getTransform()", |machine, object, _| {
        let [x, y, z, degrees] =
            field(machine, object, "rotation").map_or([1.0, 0.0, 0.0, 0.0], Value::floats);
        let position = field(machine, object, "position").map_or([0.0; 3], Value::vector);
        Reply::Text(Value::of_floats(&[&position[..], &[x, y, z, degrees.to_radians()]].concat()))
    }),
    method("SceneObject::setTransform(transform)", |mut context, id, args| {
        let [x, y, z, axis @ .., radians] = args[0].floats::<7>();
        set_field(&mut context, id, "position", Value::of_vector([x, y, z]));
        if axis != [0.0; 3] {
            let rotation = Value::of_floats(&[&axis[..], &[radians.to_degrees()]].concat());
            set_field(&mut context, id, "rotation", rotation);
        }
        Reply::NOTHING
    }),
];

/// The classes whose bit among the type masks has another name.
const MASK_NAMES: [(&str, &str); 4] = [
    ("TerrainBlock", "Terrain"),
    ("InteriorInstance", "Interior"),
    ("WaterBlock", "Water"),
    ("ForceFieldBare", "ForceField"),
];

/// The bits that are named after an object's class and those above it.
fn type_mask(machine: &Machine, object: &Object, _: &[Value]) -> Reply {
    let bits = machine.namespaces.chain(object.class.name).filter_map(|class| {
        let class = machine.names.text(class);
        let other = MASK_NAMES.iter().find(|(renamed, _)| class == renamed).map(|(_, mask)| *mask);
        TYPE_MASKS.split(' ').position(|mask| class == mask || other == Some(mask))
    });
    Reply::Integer(bits.fold(0, |mask, bit| mask | 1 << bit))
}

fn field<'a>(machine: &Machine, object: &'a Object, name: &str) -> Option<&'a Value> {
    object.fields.get(&machine.names.find(name.as_bytes())?)
}

fn set_field(Context { machine, .. }: &mut Context, id: ObjectId, name: &str, value: Value) {
    if let Some(object) = machine.objects.get_mut(id) {
        object.set_field(machine.names.intern(name.as_bytes()), value);
    }
}

fn position(machine: &Machine, object: &Object, _: &[Value]) -> Reply {
    Reply::Text(Value::of_vector(
        field(machine, object, "position").map_or([0.0; 3], Value::vector),
    ))
}
