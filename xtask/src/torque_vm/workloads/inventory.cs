// Players buy and spend items: datablocks by name, field arrays, global tables and switches.
datablock SimDataBlock(LightArmor) { max[Disc] = 15; max[Grenade] = 5; max[Mine] = 3; max[Beacon] = 3; };
datablock SimDataBlock(HeavyArmor) : LightArmor { max[Disc] = 30; max[Mortar] = 10; };
$Item[0] = "Disc"; $Item[1] = "Grenade"; $Item[2] = "Mine"; $Item[3] = "Beacon"; $Item[4] = "Mortar";
function priceOf(%item)
{
   switch$ (%item)
   {
      case "Disc": return 2;
      case "Grenade" or "Mine": return 5;
      case "Beacon": return 1;
      default: return 12;
   }
}
function Soldier::setInventory(%this, %item, %amount)
{
   %max = %this.armor.max[%item];
   if (%amount > %max)
      %amount = %max;
   if (%amount < 0)
      %amount = 0;
   $TeamStock[%this.team, %item] += %amount - %this.inv[%item];
   %this.inv[%item] = %amount;
   return %amount;
}
function Soldier::buy(%this, %item, %count)
{
   %before = %this.inv[%item];
   %after = %this.setInventory(%item, %before + %count);
   if (%after > %before)
      %this.spent = (%this.spent + (%after - %before) * priceOf(%item)) % 50000;
}
function shop(%rounds)
{
   for (%i = 0; %i < 16; %i++)
      %player[%i] = new ScriptObject() { class = Soldier; team = %i % 2; armor = %i % 3 ? LightArmor : HeavyArmor; };
   for (%round = 0; %round < %rounds; %round++)
      for (%i = 0; %i < 16; %i++)
         %player[%i].buy($Item[(%round + %i) % 5], (%round * 7 + %i) % 11 - 5);
   return %player[3].spent SPC $TeamStock[0, Disc] SPC $TeamStock[1, Mine];
}
echo(shop(10000));
