;;; foresee-http.el --- JSON over one HTTP connection that stays open  -*- lexical-binding: t; fill-column: 120 -*-

;;; Commentary:

;; One request is under way at a time, and only the newest one waits.  url.el would queue them all, make a buffer for
;; each, and send the source through the user's proxy.

;;; Code:

(require 'cl-lib)
(require 'subr-x)
(require 'url-parse)

(defconst foresee-http--answer-timeout-s 5)

(cl-defstruct (foresee-http (:constructor foresee-http-make (url token on-problem)) (:copier nil))
  "`sent' and `waiting' are requests: lists of a path, a body and a callback."
  url token on-problem connection sent sent-at waiting reply)

(defun foresee-http-request (client path body on-answer)
  "Post the plist BODY to PATH of CLIENT, or get PATH if it is nil.
ON-ANSWER gets the plist of a successful reply."
  (setf (foresee-http-waiting client) (list path body on-answer))
  (when (and (foresee-http-sent client)
             (> (- (float-time) (foresee-http-sent-at client)) foresee-http--answer-timeout-s))
    (foresee-http-close client))
  (foresee-http--send-waiting client))

(defun foresee-http-close (client)
  "Close the connection of CLIENT, and give up its request."
  (when-let* ((connection (foresee-http-connection client)))
    (set-process-sentinel connection #'ignore)
    (delete-process connection))
  (setf (foresee-http-connection client) nil
        (foresee-http-sent client) nil))

(defun foresee-http--send-waiting (client)
  "Send the waiting request of CLIENT as soon as its connection is free."
  (let ((connection (foresee-http-connection client))
        (request (foresee-http-waiting client)))
    (cond ((or (not request) (foresee-http-sent client)))
          ((not (process-live-p connection)) (foresee-http--connect client))
          ((eq (process-status connection) 'open)
           (setf (foresee-http-sent client) request
                 (foresee-http-sent-at client) (float-time)
                 (foresee-http-waiting client) nil
                 (foresee-http-reply client) "")
           (let ((bytes (foresee-http--encode client (nth 0 request) (nth 1 request))))
             ;; The sentinel deals with a connection that has just closed.
             (ignore-errors (process-send-string connection bytes)))))))

(defun foresee-http--encode (client path body)
  "The bytes of a request to PATH of CLIENT with the plist BODY."
  (let ((url (url-generic-parse-url (foresee-http-url client)))
        (token (foresee-http-token client))
        (json (if body (encode-coding-string (json-serialize body) 'utf-8-unix) "")))
    (concat (format "%s %s%s HTTP/1.1\r\n" (if body "POST" "GET") (string-remove-suffix "/" (url-filename url)) path)
            (format "Host: %s:%d\r\n" (url-host url) (url-port url))
            (and token (format "Authorization: Bearer %s\r\n" token))
            (format "Content-Type: application/json\r\nContent-Length: %d\r\n\r\n" (length json))
            json)))

(defun foresee-http--connect (client)
  "Open the connection of CLIENT in the background."
  (foresee-http-close client)
  (let ((url (url-generic-parse-url (foresee-http-url client))))
    (setf (foresee-http-connection client)
          (and (equal (url-type url) "http")
               (ignore-errors
                 (make-network-process :name "foresee-http" :nowait t :noquery t :coding 'binary
                                       :host (string-trim (url-host url) "\\[" "]") :service (url-port url)
                                       :filter (lambda (_ bytes) (foresee-http--on-bytes client bytes))
                                       :sentinel (lambda (connection _) (foresee-http--on-event client connection)))))))
  (unless (foresee-http-connection client)
    (foresee-http--report-unreachable client)))

(defun foresee-http--report-unreachable (client)
  "Report that CLIENT could not connect."
  (funcall (foresee-http-on-problem client) (concat "cannot reach " (foresee-http-url client))))

(defun foresee-http--on-event (client connection)
  "Carry on after the CONNECTION of CLIENT has opened or closed."
  (cond ((eq (process-status connection) 'open) (foresee-http--send-waiting client))
        ;; The daemon closes an idle connection, and may do so just as a request goes out.
        ((process-get connection 'has-answered)
         (unless (foresee-http-waiting client)
           (setf (foresee-http-waiting client) (foresee-http-sent client)))
         (foresee-http-close client)
         (foresee-http--send-waiting client))
        (t (foresee-http-close client)
           (foresee-http--report-unreachable client))))

(defun foresee-http--on-bytes (client bytes)
  "Add BYTES to the reply that CLIENT is reading, and deliver it once it is whole."
  (let* ((reply (cl-callf concat (foresee-http-reply client) bytes))
         (case-fold-search t)
         (head-length (string-search "\r\n\r\n" reply))
         (head (substring reply 0 head-length))
         (body (and head-length (substring reply (+ head-length 4))))
         (length (if (string-match "^Content-Length: *\\([0-9]+\\)" head) (string-to-number (match-string 1 head)) 0))
         (on-answer (nth 2 (foresee-http-sent client))))
    (when (and on-answer body (>= (length body) length))
      (setf (foresee-http-sent client) nil)
      (process-put (foresee-http-connection client) 'has-answered t)
      (when (string-match-p "^Connection: *close" head)
        (foresee-http-close client))
      (foresee-http--send-waiting client)
      (let ((answer (ignore-errors (json-parse-string (decode-coding-string body 'utf-8) :object-type 'plist
                                                      :array-type 'list :null-object nil :false-object nil))))
        (if (and answer (string-match-p "\\`[^ ]+ 200" head))
            (funcall on-answer answer)
          (funcall (foresee-http-on-problem client)
                   (or (plist-get (plist-get answer :error) :message) (car (split-string head "\r")))))))))

(provide 'foresee-http)
;;; foresee-http.el ends here
