// A bounty for ending a killing streak, laid over a game's own scoring as a package.

$Bounty::StreakToStart = 3;
$Bounty::PointsPerKill = 5;

function Match::onKill(%this, %killer, %victim)
{
   %killer.score += 10;
   %killer.streak++;
   %victim.streak = 0;
}

function streakTitle(%streak)
{
   switch (%streak)
   {
      case 0 or 1 or 2:
         return "nobody special";
      case 3 or 4:
         return "a menace";
      default:
         return "a legend";
   }
}

package Bounty
{
   function Match::onKill(%this, %killer, %victim)
   {
      if (%victim.streak >= $Bounty::StreakToStart)
      {
         %reward = %victim.streak * $Bounty::PointsPerKill;
         %killer.score += %reward;
         echo(%killer.getName() SPC "stops" SPC streakTitle(%victim.streak) SPC "for" SPC %reward);
      }
      Parent::onKill(%this, %killer, %victim);
   }
};

activatePackage(Bounty);

new SimGroup(Players) {
   new ScriptObject(Ada);
   new ScriptObject(Brin);
};
$match = new ScriptObject() {
   class = Match;
};

for ($round = 0; $round < 4; $round++)
   $match.onKill(Ada, Brin);
$match.onKill(Brin, Ada);
echo("Ada" SPC Ada.score @ ", Brin" SPC Brin.score);
