# Ways of asking, by the app in front and by the calls that should follow. Written and labelled by a language model.
Mousepad:
  open_app Galculator:
    [Open the calculator., launch calculator, Can you open the calculator for me?, "Um, open the calculator please.", I need the calculator,
     start the calculator app, bring up a calculator, pull up the calculator real quick, "Okay, let's open the calculator.", switch over to the calculator,
     would you mind opening the calculator, I'd like to use the calculator, get the calculator up, fire up calc, "open the, open the calculator",
     could you bring the calculator up, take me to the calculator, open open the calculator, show the calculator, please get me a calculator,
     I want the calculator open, put the calculator on the screen, open my calculator application, go into the calculator, let me have the calculator, Open calculater.]
  open_app Chromium Web Browser:
    [open the browser, open chromium, Launch Chrome., start a web browser, go to the browser, switch back to chromium, open up the internet,
     I want to open my browser, can you get the browser going, bring the browser to the front, focus the browser window, hop over to the browser]
  open_app Safari: [Opens Fari., open safari, "Open, uh, Safari.", just open Safari thanks, run Safari, Open so Fari.]
  open_app Thunar File Manager: [open the file manager, show me my files, open thunar, launch the file browser, open files, bring up the file explorer]
  open_app Xfce Terminal: [open a terminal, start the terminal, open a new terminal window, give me a terminal, launch the command line, open the console]
  open_app Thunderbird: [open my email, open thunder bird, go to my mail, start the mail app, switch to Thunderbird, open up my e-mail program]
  open_app LibreOffice Writer: [open writer, open libre office writer, launch LibreOffice Writer, Open Libra Office Writer.]
  open_url example.com:
    [go to example dot com, Open example.com., visit example dot com please, take me to example.com, browse to example dot com, open the website example.com,
     load example dot com in the browser, pull up example.com, navigate to example dot com, can you open up example dot com for me, check out example.com, head on over to example dot com]
  open_url example.org/docs/2: [open example dot org slash docs slash two, Go to example.org slash docs slash 2., go to example.org/docs/2, "visit example dot org, slash docs, slash two"]
  open_url www.my-site.co.uk: [go to w w w dot my dash site dot co dot uk, open www dot my hyphen site dot co dot uk]
  type_text hello world:
    [Type hello world., "Type, hello world.", write hello world, please type hello world, Can you type hello world?, type out hello world, 'Type "hello world".',
     type in hello world, enter hello world, type the words hello world, could you write down hello world for me, "Type, um, hello world", I want you to type hello world,
     insert the text hello world, now write hello world, dictate hello world, "type this: hello world", input hello world]
  type_text salt and pepper: [Type salt and pepper., write salt and pepper]
  type_text Dear Anna, how are you?: ["Type Dear Anna, how are you?", "Write: Dear Anna, how are you?"]
  type_text don't click save: [type don't click save, Please write don't click save.]
  type_text I live in the city: [Type I live in the city., write I live in the city]
  type_text copy and paste: [type copy and paste, Write copy and paste.]
  type_text open the door and close the tab: [type open the door and close the tab, write open the door and close the tab]
  type_text we played in the football field: [type we played in the football field, write we played in the football field]
  type_text two coffees, please: ["Type two coffees, please.", "write two coffees, please"]
  type_text hello; press_hotkey return:
    [type hello and press enter, "Type hello, then hit return.", Type hello. Press enter., write hello and then press the enter key, type hello then enter, "type hello, and hit enter"]
  type_text hello; save_document: [type hello and save it, type hello then save, write hello and then save the file, "type hello, then save this document"]
  select_all; copy_selection: [select all and copy, "Select everything, then copy it.", highlight all the text and copy that, "select all, copy"]
  select_all: [select all, Select everything., highlight all of the text, select the whole document, could you select it all, select all the text please, mark everything, Select or.]
  copy_selection: [copy, Copy that., copy this to the clipboard, copy the selected text, please copy it, make a copy of that]
  paste_clipboard: [paste, Paste it here., paste that in, paste from the clipboard, go ahead and paste, paste what I copied]
  cut_selection: [cut that, cut the selection, cut it out, cut this text]
  save_document: [save, Save the file., save my work, can you save this, save the current document, save it now, save my changes, let's save what we have]
  save_document_as: [save as, save this file as, save it under a new name, save it with a different name]
  undo_last_action: [On do that., undo, Undo that., take that back, undo the last thing, undo what you just did, Undue that., "oops, undo that", please undo my last change, reverse that]
  new_tab: [new tab, open a new tab, give me another tab, can I have a new tab, create a tab, start a fresh tab]
  close_tab: [close this tab, close the tab, shut the current tab, get rid of this tab]
  find_text: [find, search this document, open the search bar, find in page]
  press_hotkey control+shift+s: [press control shift s, Press Ctrl+Shift+S., control shift S, hit control plus shift plus s, press control and shift and s, "Press control, shift, S.", use the shortcut control shift s, hold control and shift and press s]
  press_hotkey control+c: [press control see, Control C., press the control c keys, do control c]
  press_hotkey return: [press enter, Hit return., press the enter key, enter, tap enter please, click enter, push the return button, Press enter key.]
  press_hotkey escape: [press escape, hit the escape key, escape, press esc]
  press_hotkey f5: [press F five, Press F5., hit the F5 key, press function five]
  press_hotkey down 3: [press down three times, press the down arrow 3 times, hit arrow down three times, down arrow three times]
  press_hotkey backspace 2: [press backspace twice, backspace two times, hit back space twice, press the backspace key twice please]
  press_hotkey alt+tab: [alt tab, press alt tab, Press Alt-Tab., press option tab]
  press_control Preferences...: [open the settings, click preferences, open preferences, go to settings, show me the options, choose preferences from the edit menu]
  press_control Word Wrap: [click word wrap, toggle word wrap, word wrap, select word wrap in the document menu, Click word rap., pick the word wrap option]
  press_control Find and Replace...: [click find and replace, open find and replace, find and replace, choose search and replace]
  press_control Save As...: [click save as, click file save as, choose save as from the file menu, press the save as menu item]
  press_control File: [click file, open the file menu, click on the File menu, go to the file menu, show the file menu, expand the file menu]
  read_screen:
    [read the screen, What's on the screen?, what is on my screen right now, read this window to me, tell me what you see, describe the screen, read it out loud,
     what does it say, what am I looking at, can you read what's on the page, What's on the scream?, read me the text, what's in this window, read everything]
  get_status: [status, what's your status, what are you doing, which apps are open, give me a status update, what did you just do, are you listening, what do I have open, what programs are running]
  tell_time: [What time is it?, tell me the time, what's the time, do you know what time it is, have you got the time, what is the time now, current time please, can you tell me what time it is]
  nothing:
    [don't click save, Do not open the calculator., never close this tab, please don't type that, I didn't say copy, "click save, no, don't", how do I save a file,
     what does word wrap do, should I press enter, did you open the calculator, why did you click save, is the calculator open, open, click the, open the pod bay doors,
     click the purple elephant, I was going to open the calculator yesterday, he said to press enter, the calculator is broken, open the calculator and order me a pizza,
     write an email to my boss, save the whales, copy cat, right now I am busy, time to go home, "open the calculator, never mind", stop opening the browser,
     close enough, select a good wine for dinner, if I press enter what happens, no need to save, I'd rather not open safari, type, and then, thank you, paste is sticky]
Galculator:
  press_control 7: [Click seven., press 7, click the seven button, tap on seven, hit the number seven, seven, push the 7 key, "click eight, no, seven", click on the button labelled seven, "Click six, I mean seven.", Quick seven., select seven, Clicks even., press the digit seven]
  press_control 4: [Click the for button., click four, click fore, Press for.]
  press_control 2: [click to, Click the too button., press two, click number 2]
  press_control 8: [Click ate., press eight]
  press_control +: [click plus, press the plus sign, hit add, press the addition button, plus, click on +]
  press_control ×: [click times, press multiply, click the multiplication sign, press x, hit multiplied by, press the star]
  press_control ÷: [click divide, press divided by, click the division button, press slash]
  press_control −: [click minus, press subtract, hit the minus key, press take away]
  press_control =: [click equals, press the equal sign, equals, hit the equals button, Press equal., press the equals to button]
  press_control .: [click point, press the decimal point, click dot, press decimal]
  press_control C: [click clear, press the clear button, clear, press C, clear the display, hit clear please]
  press_control sqrt: [click square root, press the root button]
  press_control 7; press_control ×; press_control 6; press_control =:
    [press seven times six equals, Press 7 times 6 equals., "click seven, times, six, equals", Press 7x6=., seven times six equals, click seven then times then six then equals,
     click seven and times and six and equals, "press seven, then multiply, then six, and then equals", enter seven times six and press equals, punch in seven times six equals]
  press_control 4; press_control 2: [click 4 2, press forty two, Click 42., "click four, two", press four and two, click four followed by two]
  press_control 3; press_control .; press_control 5: [press three point five, Click 3.5.]
  press_control 9; press_control 9; press_control 9: [click nine three times, press nine nine nine]
  press_control AC; press_control 1; press_control 2; press_control +; press_control 3; press_control 0; press_control =:
    [calculate twelve plus thirty, What is 12 plus 30?, what's twelve plus thirty, work out 12 + 30, how much is twelve plus thirty, compute twelve plus thirty for me, add twelve and thirty, calculate twelve plus thirty equals]
  open_app Mousepad: [open mouse pad, Open the text editor., go back to the editor, open notepad, Open Mouspad., switch to Mousepad]
  nothing: [what is the capital of France, don't press seven, oh, one of these days, what is seven of nine about, I have two dogs, seven is my lucky number, click banana]
Chromium Web Browser:
  press_control Submit: [click submit, press the submit button, submit, Submit the form., hit submit please, go ahead and click on submit, click the button that says submit, Click summit.]
  press_control Sign in: [click sign in, click the log in link, log in, follow the sign in link, click on login, sign me in]
  press_control Terms and Conditions: [click terms and conditions, open the terms and conditions link, click terms & conditions, click on the terms link]
  press_control Add to cart: [click add to cart, add to cart, press add to basket, click the add to the cart button]
  press_control Read the full story about otters: [click the otters link, click read the full story, open the story about otters, click on full story]
  press_control Reviews: [go to the reviews tab, click reviews, switch to the reviews tab, open the review tab]
  press_control Pricing: [go to pricing, click the first link called pricing, show me pricing, open the pricing page]
  press_control Save: [click save, press the save button]
  "press_control Edit #6": [click the second edit button, press the 2nd edit, click the second edit, click edit number two]
  "press_control Edit #7": [click the last edit button, click the third edit]
  "press_control Help #24": [click the help link, follow the link help]
  "press_control E-mail:": [click the email field, go to the email box, click in the e-mail field, focus on email, put the cursor in the email field, select the email address field]
  type_text Ada Lovelace Full name *:
    [type Ada Lovelace into the name field, Enter Ada Lovelace in full name., put Ada Lovelace in the name box, "In the name field, type Ada Lovelace.", write Ada Lovelace in the full name field, type Ada Lovelace for the name]
  set_value City Paris: [set the city to Paris, Fill in city with Paris., change the city field to Paris, set city as Paris, make the city Paris, fill the city box with Paris]
  set_value City Paris; press_control Submit: [set city to Paris and click submit, "fill in the city with Paris, then press submit", set the city to Paris and then submit, change city to Paris and submit the form]
  "set_value City Paris; set_value E-mail: none": [set city to Paris and email to none, set the city to Paris and set the email to none]
  set_value Volume 50: [set the volume to fifty, move the volume slider to 50, change volume to 50, turn the volume up to fifty]
  set_value Subscribe to the newsletter on: [check subscribe to the newsletter, tick the newsletter box, check the subscribe checkbox, enable the newsletter option]
  set_value Dark mode off: [turn off dark mode, disable dark mode, uncheck dark mode, switch dark mode off]
  set_value Dark mode on: [turn on dark mode, Turn on dock mode., turn dark mode on, enable the dark mode]
  set_value Country France: [choose France from the country list, set country to France, select France in the country dropdown, pick France as the country]
  set_value City: [clear the city field, empty the city box, erase the city field, clear out city]
  go_back: [go back, go back a page, take me back to the previous page, navigate back, back one page, previous page]
  reload_page: [reload, refresh the page, reload this page please, load the page again]
  next_tab: [next tab, go to the next tab, switch tabs, move to the next tab over]
  zoom_in: [zoom in, make the text bigger, zoom in a bit, enlarge the page]
  nothing:
    [click delete, click unsubscribe, don't submit, click sign out, type Ada into the phone field, set the password to swordfish, what happens if I click submit,
     is dark mode on, click the fifth edit button, do not turn on dark mode, submit to my will, click welcome back, "click submit, wait, don't", turn on the lights]
