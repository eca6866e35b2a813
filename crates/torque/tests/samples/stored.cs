//@dso target tge10

package Sample
{
   function Armor::onAdd(%this, %obj)
   {
      %obj.dataBlock = %a ? "x" : "y";
      %b = %c * 2.5 + 0.5;
      messageAll('Msg', "\c0caf\xE9");
      for (%i = 0; %i < 2; %i++)
         f(%i);
      g();
      g();
      g();
   }
};

// With the comments below, opsmith rebuilds the original .dso byte for byte. They hold no
// code, and can be deleted; the game then reports this file's own line numbers.
//@dso right-first arithmetic integer choice
//@dso spelling datablock
//@dso padding function 07FE09 'Msg'
//@dso lines Sample/Armor::onAdd 9 0 1 0
//@dso + 1x2 0x2
