// Two bots duel until one has won twice.

exec("weapons.cs");

$Duel::WinsNeeded = 2;

function Duel::startRound(%this)
{
   %this.round++;
   echo("Round" SPC %this.round);
   for (%i = 0; %i < Fighters.getCount(); %i++)
   {
      %bot = Fighters.getObject(%i);
      %bot.health = 100;
      %bot.reload(Fighters.getObject(1 - %i));
   }
}

function Duel::endRound(%this, %winner, %loser)
{
   cancel(%loser.nextShot);
   %winner.wins++;
   warn(%loser.getName() SPC "is down");
   if (%winner.wins < $Duel::WinsNeeded)
      %this.schedule(2000, startRound);
   else
      echo(%winner.getName() SPC "wins the duel");
}

function Bot::reload(%this, %enemy)
{
   %delay = %this.gun.reloadTime;
   %this.nextShot = %this.schedule(%delay, shoot, %enemy);
}

function Bot::shoot(%this, %enemy)
{
   %damage = %this.gun.rollDamage();
   %enemy.health -= %damage;
   echo(%this.getName() SPC "hits for" SPC %damage);
   if (%enemy.health > 0)
      %this.reload(%enemy);
   else
      $duel.endRound(%this, %enemy);
}

new SimGroup(Fighters) {
   new ScriptObject(Ada) {
      class = Bot;
      gun = Disc;
   };
   new ScriptObject(Brin) {
      class = Bot;
      gun = Mortar;
   };
};

$duel = new ScriptObject() {
   class = Duel;
};
$duel.startRound();
