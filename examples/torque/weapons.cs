// The weapons of duel.cs.

function Weapon::rollDamage(%this)
{
   %damage = getRandom(%this.least, %this.most);
   if (getRandom() < %this.luck)
      %damage *= 2;
   return %damage;
}

new SimGroup(Weapons) {
   new ScriptObject(Disc) {
      class = Weapon;
      least = 12;
      most = 22;
      luck = 0.2;
      reloadTime = 900;
   };
   new ScriptObject(Mortar) {
      class = Weapon;
      least = 25;
      most = 50;
      luck = 0.1;
      reloadTime = 1700;
   };
};
