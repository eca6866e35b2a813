//@dso target t2

$Bounty::Reward[1, 2] = 50;

datablock ItemData(GoldFlag) : Flag
{
   mass = 55;
   lightColor = "0.9 0.7 0.1";
   sound[0] = FlagHum;
};

new SimGroup(Targets) {
   locked = "1";

   new Marker(Spawn) {
      position = "0 0 100";
   };
};

package Bounty
{
   function DefaultGame::onClientKilled(%game, %victim, %killer)
   {
      Parent::onClientKilled(%game, %victim, %killer);
      if (!isObject(%killer) || %killer == %victim)
         return;

      %killer.streak++;
      %killer.score += %victim.streak > 3 ? 2.5 : 1;
      messageAll('MsgBounty', '\c2%1 is on a streak.', %killer.name);
   }
};

function rankName(%rank)
{
   switch$ (%rank)
   {
      case "a" or "b":
         return "Private";
      case "c":
         %name = "Major" SPC %rank;
      case "d":
         %name = "General";
      default:
         if (%rank > 9)
            %name = "High";
         else if (%rank < 0)
            %name = "Low";
   }

   return %name;
}
