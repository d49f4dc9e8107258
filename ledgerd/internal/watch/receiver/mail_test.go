package receiver_test

import (
	"mime"
	"net"
	"net/mail"
	"net/textproto"
	"strings"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/watch/receiver"
)

// serveMail takes mail for anyone but nobody@, one connection at a time.
func serveMail(listener net.Listener, inbox chan<- string) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		smtp := textproto.NewConn(conn)
		_ = smtp.PrintfLine("220 ready")
		for line, err := smtp.ReadLine(); err == nil; line, err = smtp.ReadLine() {
			answer := "250 ok"
			switch {
			case strings.Contains(line, "nobody@"):
				answer = "550 no such user"
			case line == "QUIT":
				answer = "221 bye"
			case line == "DATA":
				_ = smtp.PrintfLine("354 go on")
				text, _ := smtp.ReadDotBytes()
				inbox <- string(text)
			}
			_ = smtp.PrintfLine("%s", answer)
		}
	}
}

func TestEachRecipientOfMailIsAReceiver(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testbed.Check(t, err)
	defer listener.Close()
	inbox := make(chan string, 10)
	go serveMail(listener, inbox)

	both := receiver.All(
		[]string{"smtp://" + listener.Addr().String() + "/?from=kept@x.test&to=ann@x.test,nobody@x.test&usehtml=yes"},
		nil,
	)
	if taken, refused := both[0].Send(
		t.Context(),
		message,
	), both[1].Send(
		t.Context(),
		message,
	); taken != nil || refused == nil ||
		len(inbox) != 1 {
		t.Fatalf("got %+v and %+v, and %d mails", taken, refused, len(inbox))
	}
	got, err := mail.ReadMessage(strings.NewReader(<-inbox))
	testbed.Check(t, err)
	subject, err := new(mime.WordDecoder).DecodeHeader(got.Header.Get("Subject"))
	if err != nil || subject != message.Title || !strings.HasPrefix(got.Header.Get("Content-Type"), "text/plain") {
		t.Errorf("the mail's header is %v", got.Header)
	}
}
