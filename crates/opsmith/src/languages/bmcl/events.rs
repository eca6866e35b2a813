//! Events as users name them.

use opsmith_base::suggest::nearest;
use opsmith_bmcl::interface::{self, EventId, INIT};
use opsmith_bmcl::room::World;

/// The event that `EVENT`, `OBJECT.EVENT` or `OBJECT#N.EVENT` names, and the instances that get it.
pub fn recipients(text: &str, world: &World) -> Result<(EventId, Vec<usize>), String> {
    let (program, events) = (&world.program, &world.program.interface.events);
    let (target, name) = text.rsplit_once('.').map_or((None, text), |(to, name)| (Some(to), name));
    let event = interface::find(events, name).ok_or_else(|| {
        let near = nearest(name.as_bytes(), events.iter().map(|event| &event.name));
        let advice = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        format!("the interface has no event `{name}`{advice}")
    })?;
    if event == INIT {
        return Err("the room raises `init` itself, once, at tick 0".into());
    }
    let receives = |&index: &usize| {
        let thing = &world.things[index];
        let object = &program.objects[thing.object];
        target.is_none_or(|target| target == thing.name || target == program.name(object.name))
            && events[event as usize].belongs_to(object.object_type)
    };
    let instances: Vec<_> = (0..world.things.len()).filter(receives).collect();
    if instances.is_empty() {
        return Err(format!("no such instance has the event `{name}`"));
    }
    Ok((event, instances))
}
