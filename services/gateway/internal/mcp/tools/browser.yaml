tools:
  - name: browser
    title: Drive a browser yourself
    description: Does one action in a browser session of your own, apart from computers and runs, and returns the page. Begin with open and a url. Each answer's page lists controls with ids, which work only with that page's page_id. Writes leave at once, with no approval. If uncertain is true, the action may have taken effect, so read the page before you repeat it. End with close.
    annotations: *acts
    inputSchema:
      type: object
      required: [action]
      properties:
        mode: { type: string, enum: [agent], description: May be left out. }
        request_id: { type: string, pattern: "^[A-Za-z0-9_-]{8,160}$", description: "A new id for each action. Required except for snapshot, screenshot, read_file, tabs and sessions. Sending it again within 24 hours returns the first answer and does nothing." }
        page_id: { type: string, description: From the newest page. Required with any control's id. }
        session_id: { type: string, description: Instead of page_id for an action that names no control. }
        target_id: { type: string, description: "The control to act on, such as button-4." }
