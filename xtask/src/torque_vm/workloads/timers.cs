// Turrets fire on timers through two packages, and their shots come and go as objects.
function Gun::fire(%this)
{
   %shot = new ScriptObject() { class = Shot; owner = %this; damage = 0.25; };
   Shots.add(%shot);
   %shot.schedule(90, explode);
   if (%this.fired++ < 1500)
      %this.timer = %this.schedule(40 + %this.slot, fire);
}
function Shot::explode(%this)
{
   scoreHit(%this.owner, %this.damage);
   %this.delete();
}
function scoreHit(%gun, %damage) { %gun.score += %damage; }
package Stats { function scoreHit(%gun, %damage) { $Stats::hits[%gun.slot]++; Parent::scoreHit(%gun, %damage); } };
package DoubleDamage { function scoreHit(%gun, %damage) { Parent::scoreHit(%gun, %damage * 2); } };
activatePackage(Stats);
activatePackage(DoubleDamage);
function report() { echo($Gun[7].score SPC $Stats::hits[31] SPC Shots.getCount()); }
new SimGroup(Shots);
for ($slot = 0; $slot < 48; $slot++)
{
   $Gun[$slot] = new ScriptObject() { class = Gun; slot = $slot; };
   $Gun[$slot].fire();
}
schedule(200000, 0, report);
