// Prints nothing. It tells how high the player aid is at each width, so that it can be laid out.

#import "/typesetting/base.typ": data, report, setup
#import "book.typ": aid
#show: setup

#context for width in data.widths {
  report("size", width: width, height: measure(aid(width * 1mm, auto)).height.mm())
}
